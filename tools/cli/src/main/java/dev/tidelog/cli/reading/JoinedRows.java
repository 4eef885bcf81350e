package dev.tidelog.cli.reading;

import dev.tidelog.TableFollower;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** The rows of several batches of the same columns, one batch after another. */
final class JoinedRows implements Iterator<Row> {
  private final Iterator<TableFollower.Batch> batches;
  private Rows open;
  private Iterator<Row> current;

  JoinedRows(List<TableFollower.Batch> group) {
    this.batches = group.iterator();
    this.open = batches.next().rows();
    this.current = open.iterator();
  }

  Rows rows() {
    return Rows.of(open.schema(), this, () -> open.close());
  }

  @Override
  public boolean hasNext() {
    while (!current.hasNext()) {
      if (!batches.hasNext()) {
        return false;
      }
      open.close();
      open = batches.next().rows();
      current = open.iterator();
    }
    return true;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return current.next();
  }
}
