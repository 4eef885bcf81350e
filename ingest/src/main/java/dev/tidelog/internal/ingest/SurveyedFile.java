package dev.tidelog.internal.ingest;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.schema.Schema;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An input file whose columns are known, ready to be read as rows. */
interface SurveyedFile {
  /** The columns that the file holds, by its own names. */
  Schema found();

  /** Starts reading. The file's columns are matched to the schema's by name. */
  Reading read(Schema schema);

  /** One pass over the rows, which gives null at the end. */
  record Reading(Supplier<@Nullable ColumnBatch> next, Runnable close) {}
}
