package dev.tidelog.flink;

import static java.util.Objects.requireNonNull;

import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Cursor;
import dev.tidelog.internal.expression.RowFilter;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/**
 * The commits after a cursor. Each is sent whole between two checkpoints, so every checkpoint is at
 * a version of the table.
 */
final class CommitFeed implements RowFeed {
  private final SourceSettings settings;
  private final SourceSettings.Following following;
  private final Table table;
  private final TableFollower follower;
  private long watermark;
  private boolean started;

  CommitFeed(SourceSettings settings, Assignment work) {
    if (settings.following() == null) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The saved state follows %s, and the source is bounded. Restore it into a continuous source."
              .formatted(settings.address()));
    }
    this.settings = settings;
    this.following = settings.following();
    this.watermark = work.millis;
    Optional<Cursor> cursor = work.cursor();
    this.table = settings.address().open();
    try {
      this.follower =
          following.held(
              cursor.isPresent()
                  ? TableFollower.after(table, cursor.get())
                  : TableFollower.since(table, requireNonNull(following.since())));
    } catch (RuntimeException failure) {
      table.close();
      throw failure;
    }
  }

  @Override
  public InputStatus poll(ReaderOutput<RowData> output) {
    if (!started && watermark > Long.MIN_VALUE) {
      output.emitWatermark(new Watermark(watermark));
    }
    started = true;
    TableFollower.Batch batch = follower.poll().orElse(null);
    if (batch == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    // In-commit timestamps always rise. Times from files may not, at another copy of the table.
    watermark = Math.max(watermark + 1, batch.commit().timestamp().toEpochMilli());
    batch.replacedRows().ifPresent(rows -> send(rows, batch.cursor().version(), output));
    send(batch.rows(), batch.cursor().version(), output);
    output.emitWatermark(new Watermark(watermark));
    return InputStatus.MORE_AVAILABLE;
  }

  private void send(Rows rows, long version, ReaderOutput<RowData> output) {
    try (rows) {
      Function<Row, GenericRowData> conversion =
          ToFlink.rows(rows.schema(), settings.columns(), settings.marks().size());
      RowFilter filter = RowFilter.bind(settings.filter(), rows.schema());
      int changeType = rows.schema().position("_change_type");
      for (ColumnBatch batch : ColumnBatches.behind(rows).orElseThrow()) {
        BitSet rejected = filter.condition().rowsNotTrue(batch);
        for (int i = rejected.nextClearBit(0); i < batch.size(); i = rejected.nextClearBit(i + 1)) {
          Row row = batch.row(i);
          GenericRowData data = settings.marked(conversion.apply(row), version, watermark);
          data.setRowKind(kind(String.valueOf(row.get(changeType)), version));
          output.collect(data, watermark);
        }
      }
    }
  }

  private RowKind kind(String change, long version) {
    RowKind kind =
        switch (change) {
          case "delete" -> RowKind.DELETE;
          case "update_preimage" -> RowKind.UPDATE_BEFORE;
          case "update_postimage" -> RowKind.UPDATE_AFTER;
          default -> RowKind.INSERT;
        };
    if (kind != RowKind.INSERT && following.appendsOnly()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "Version %d of %s deletes or updates rows, and the source follows only appends. Follow its changes instead."
              .formatted(version, settings.address()));
    }
    return kind;
  }

  @Override
  public Assignment remaining() {
    return Assignment.changes(follower.cursor(), watermark);
  }

  @Override
  public void stored(Assignment assignment) {
    assignment.cursor().ifPresent(follower::acknowledge);
  }

  @Override
  public void close() {
    table.close();
  }
}
