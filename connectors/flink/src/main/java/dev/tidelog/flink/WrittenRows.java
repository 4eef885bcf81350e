package dev.tidelog.flink;

import dev.tidelog.TableOptions;
import dev.tidelog.WrittenFiles;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** The rows of files that no commit has taken. */
final class WrittenRows {
  private WrittenRows() {}

  /** Reads files in order, with one task's files open at a time. */
  static Rows read(List<WrittenFiles> files, TableOptions options) {
    var batches =
        new Iterator<ColumnBatch>() {
          private final Iterator<WrittenFiles> rest = files.iterator();
          private ColumnBatches open = ColumnBatches.of(Schema.of(), List.of());
          private Iterator<ColumnBatch> current = open.iterator();

          @Override
          public boolean hasNext() {
            while (!current.hasNext() && rest.hasNext()) {
              open.close();
              open = rest.next().batches(options);
              current = open.iterator();
            }
            return current.hasNext();
          }

          @Override
          public ColumnBatch next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            return current.next();
          }
        };
    return ColumnBatches.of(files.get(0).schema(), batches, () -> batches.open.close()).rows();
  }
}
