package dev.tidelog.cli.input;

import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** An input file whose columns are known, ready to be read as rows. */
interface SurveyedFile {
  InputFile file();

  /** The columns that the file holds, by its own names. */
  Schema found();

  /** Starts reading. The file's columns are matched to the schema's by name. */
  Reading read(Schema schema, ZoneId zone);

  /** One pass over the rows. */
  interface Reading extends AutoCloseable {
    /** The next row, or null at the end. */
    @Nullable Row next();

    @Override
    void close();
  }
}
