package dev.tidelog.data;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;

/**
 * Batches of one schema that can be read once, in bounded memory. Close them when done. A second
 * reading fails with {@code INVALID_INPUT}, so get them anew to repeat a write.
 */
public final class ColumnBatches implements Iterable<ColumnBatch>, AutoCloseable {
  private final Schema schema;
  private final SinglePass<ColumnBatch> batches;

  private ColumnBatches(Schema schema, SinglePass<ColumnBatch> batches) {
    this.schema = schema;
    this.batches = batches;
  }

  /** Returns batches that are already at hand. */
  public static ColumnBatches of(Schema schema, Iterable<ColumnBatch> batches) {
    return of(schema, batches.iterator(), () -> {});
  }

  /** Returns the batches of an iterator, and runs {@code onClose} when they are closed. */
  public static ColumnBatches of(Schema schema, Iterator<ColumnBatch> batches, Runnable onClose) {
    return new ColumnBatches(schema, new SinglePass<>(batches, onClose));
  }

  /** Returns the batches of which some rows are a view, as those of a scan are. */
  public static Optional<ColumnBatches> behind(Rows rows) {
    return rows instanceof RowsView view ? Optional.of(view.source) : Optional.empty();
  }

  /** Returns the schema of every batch. */
  public Schema schema() {
    return schema;
  }

  @Override
  public Iterator<ColumnBatch> iterator() {
    Iterator<ColumnBatch> given = batches.iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return given.hasNext();
      }

      @Override
      public ColumnBatch next() {
        ColumnBatch batch = given.next();
        if (!batch.schema().equals(schema)) {
          throw new TidelogException(
              ErrorCode.INVALID_INPUT,
              "A batch of %s is among batches of %s. Give them all one schema."
                  .formatted(batch.schema(), schema));
        }
        return batch;
      }
    };
  }

  /**
   * Returns the same data as rows. Every write takes such rows as the batches that they are, and
   * makes no object for a value. Closing the rows closes the batches.
   */
  public Rows rows() {
    return new RowsView(this);
  }

  /** Releases the files that are open. */
  @Override
  public void close() {
    batches.close();
  }

  private static final class RowsView implements Rows {
    private final ColumnBatches source;

    RowsView(ColumnBatches source) {
      this.source = source;
    }

    @Override
    public Schema schema() {
      return source.schema;
    }

    @Override
    public Iterator<Row> iterator() {
      Iterator<ColumnBatch> batches = source.iterator();
      return new Iterator<>() {
        private ColumnBatch batch = ColumnBatch.of(Schema.of(), 0);
        private int next;

        @Override
        public boolean hasNext() {
          if (next < batch.size() && source.batches.isClosed()) {
            throw new TidelogException(
                ErrorCode.INVALID_INPUT,
                "These rows were closed before their end. Get them anew from their source.");
          }
          while (next == batch.size() && batches.hasNext()) {
            batch = batches.next();
            next = 0;
          }
          return next < batch.size();
        }

        @Override
        public Row next() {
          if (!hasNext()) {
            throw new NoSuchElementException();
          }
          return batch.row(next++);
        }
      };
    }

    @Override
    public void close() {
      source.close();
    }
  }
}
