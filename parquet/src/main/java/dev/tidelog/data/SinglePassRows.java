package dev.tidelog.data;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.Iterator;

/** Refuses a second reading, which would find no rows and so let an overwrite empty its table. */
final class SinglePassRows implements Rows {
  private final Schema schema;
  private final Iterator<Row> rows;
  private final Runnable onClose;
  private boolean started;
  private boolean closed;

  SinglePassRows(Schema schema, Iterator<Row> rows, Runnable onClose) {
    this.schema = schema;
    this.rows = rows;
    this.onClose = onClose;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Iterator<Row> iterator() {
    if (started || closed) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "These rows were already read or closed, and can be read only once. Get them anew from their source.");
    }
    started = true;
    return rows;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      onClose.run();
    }
  }
}
