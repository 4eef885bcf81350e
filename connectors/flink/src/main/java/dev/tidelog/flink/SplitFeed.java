package dev.tidelog.flink;

import dev.tidelog.Split;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import java.util.Iterator;
import java.util.function.Function;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

/**
 * The rows of a split. It gives them in the same order each time, so a count says where to go on.
 */
final class SplitFeed implements RowFeed {
  private final SourceSettings settings;
  private final Assignment work;
  private final Function<Row, GenericRowData> conversion;
  private final Rows open;
  private final Iterator<Row> rows;
  private long read;

  SplitFeed(SourceSettings settings, Assignment work) {
    Split split = work.split();
    this.settings = settings;
    this.work = work;
    this.conversion = ToFlink.rows(split.schema(), settings.columns(), settings.marks().size());
    this.open = split.rows(settings.address().options());
    this.rows = open.iterator();
  }

  @Override
  public InputStatus poll(ReaderOutput<RowData> output) {
    if (!rows.hasNext()) {
      return InputStatus.END_OF_INPUT;
    }
    Row row = rows.next();
    if (read++ >= work.sent) {
      output.collect(
          settings.marked(conversion.apply(row), work.version, work.millis), work.millis);
    }
    return InputStatus.MORE_AVAILABLE;
  }

  @Override
  public Assignment remaining() {
    return work.after(Math.max(read, work.sent));
  }

  @Override
  public void close() {
    open.close();
  }
}
