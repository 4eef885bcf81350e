package dev.tidelog.flink;

import java.util.NoSuchElementException;
import java.util.function.Supplier;
import dev.tidelog.schema.PrimitiveType;
import java.util.stream.Stream;
import dev.tidelog.data.Rows;
import java.util.List;
import dev.tidelog.TableOptions;
import dev.tidelog.WrittenFiles;
import dev.tidelog.Write;
import java.util.Iterator;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.Upsert;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.schema.Field;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;

/** The rows of files that no commit has taken. */
final class WrittenRows {
  private WrittenRows() {}

  /** Reads files in order, with one task's files open at a time. */
  static Rows read(List<WrittenFiles> files, TableOptions options) {
    var batches = new Iterator<ColumnBatch>() {
      private final Iterator<WrittenFiles> rest = files.iterator();
      private ColumnBatches open = ColumnBatches.of(Schema.of(), List.of());
      private Iterator<ColumnBatch> current = open.iterator();

      @Override public boolean hasNext() {
        while (!current.hasNext() && rest.hasNext()) {
          open.close();
          open = rest.next().batches(options);
          current = open.iterator();
        }
        return current.hasNext();
      }

      @Override public ColumnBatch next() {
        if (!hasNext()) { throw new NoSuchElementException(); }
        return current.next();
      }
    };
    return ColumnBatches.of(files.get(0).schema(), batches, () -> batches.open.close()).rows();
  }
}
