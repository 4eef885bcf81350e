package dev.tidelog.internal.sink;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.log.LogState;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a sink batches and writes.
 *
 * @param keys empty for a sink that appends
 * @param badRows null if a bad row is a failure
 */
public record SinkSettings(
    String name,
    long flushBytes,
    Duration flushAge,
    List<String> keys,
    @Nullable String latestBy,
    @Nullable BadRows badRows,
    boolean compacts) {
  /** Takes a row that the table refuses. */
  public interface BadRows {
    void accept(String partition, long offset, Row row, TidelogException refusal);
  }

  boolean upserts() {
    return !keys.isEmpty();
  }

  /**
   * Returns the id under which the log keeps a partition's last offset. The 1 is the format's
   * version.
   */
  String applicationOf(String partition) {
    return "tidelog.sink.1/" + name + "/" + partition;
  }

  /** Returns the last offset of a partition that a version holds, or -1. */
  long offsetIn(LogState state, String partition) {
    AppTransaction last = state.transactions().get(applicationOf(partition));
    return last == null ? -1 : last.version();
  }

  /** Hands a row to the handler, or throws if there is none. */
  void refuse(String partition, long offset, Row row, TidelogException cause) {
    if (badRows == null) {
      throw new TidelogException(
          cause.code(),
          "The row at offset "
              + offset
              + " of "
              + Refusals.quote(partition)
              + " is refused. "
              + cause.getMessage()
              + " To go on past such rows, give the sink onBadRow.",
          cause);
    }
    badRows.accept(partition, offset, row, cause);
  }
}
