package dev.tidelog.data;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.source.Repeatable;
import dev.tidelog.schema.Schema;
import java.util.Collection;
import java.util.Iterator;

/** Refuses a second reading, which would find no rows and so let an overwrite empty its table. */
class SinglePass<T> implements Iterable<T> {
  private final Iterator<T> items;
  private final Runnable onClose;
  private boolean started;
  private boolean closed;

  SinglePass(Iterator<T> items, Runnable onClose) {
    this.items = items;
    this.onClose = onClose;
  }

  @Override
  public Iterator<T> iterator() {
    if (started || closed) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "These rows were already read or closed, and can be read only once. Get them anew from their source.");
    }
    started = true;
    return items;
  }

  boolean isClosed() {
    return closed;
  }

  public void close() {
    if (!closed) {
      closed = true;
      onClose.run();
    }
  }

  /** The rows of a collection. */
  static final class OfCollection extends OfRows implements Repeatable<Rows> {
    private final Collection<Row> rows;

    OfCollection(Schema schema, Collection<Row> rows) {
      super(schema, rows.iterator(), () -> {});
      this.rows = rows;
    }

    @Override
    public Rows again() {
      return new OfCollection(schema(), rows);
    }
  }

  /** The rows of an iterator. */
  static class OfRows extends SinglePass<Row> implements Rows {
    private final Schema schema;

    OfRows(Schema schema, Iterator<Row> rows, Runnable onClose) {
      super(rows, onClose);
      this.schema = schema;
    }

    @Override
    public Schema schema() {
      return schema;
    }
  }
}
