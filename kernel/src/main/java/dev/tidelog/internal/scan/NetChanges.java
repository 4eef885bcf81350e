package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What one commit really changed, in the columns of its own version. */
public final class NetChanges {
  private final TableLog log;
  private final CommitChanges changes;
  private final List<Action> tableActions = new ArrayList<>();

  /** Reads a commit's actions, and closes them. */
  public NetChanges(TableLog log, Stream<Action> actions) {
    this.log = log;
    try (actions) {
      this.changes = new CommitChanges(actions, log.root().paths());
    }
    changes.protocol().ifPresent(tableActions::add);
    changes.metadata().ifPresent(tableActions::add);
  }

  public CommitInfo info() {
    return changes.info();
  }

  /** Returns the commit's protocol and metadata, where it has them. */
  public List<Action> tableActions() {
    return tableActions;
  }

  /**
   * Tells whether the commit cannot be told as changes to the rows before it. Either the rows that
   * it removes do not fit its columns, or it is a restore, which can bring back a dropped column's
   * values.
   */
  public boolean replacesAll(LogState before, LogState after) {
    return changes.metadata().isPresent()
        && ((changes.readsRemovedFiles()
                && !SchemaEvolution.isReadable(before.protocol(), before.metadata(), after))
            || (info().isRestore()
                && !before.metadata().schema().equals(after.metadata().schema())));
  }

  /** Reads the changes: deletes and preimages first. */
  public ColumnBatches read(LogState after, CommitTime time) {
    List<FileRead> tasks =
        changes.tasks(time, ChangeFeed.earlierAdds(log, changes, after.metadata(), time.version()));
    List<FileRead> deletes = ofType(tasks, "delete");
    List<FileRead> inserts = ofType(tasks, "insert");
    if (deletes.isEmpty() || inserts.isEmpty()) {
      return open(after, tasks::stream);
    }
    Schema table = after.metadata().schema();
    return CarriedRows.without(
        CommitChanges.columns(after.root(), table),
        table.size(),
        () -> open(after, deletes::stream),
        () -> open(after, inserts::stream),
        CarriedRows.ROWS_AT_ONCE);
  }

  /** Reads every row of a version as a change of one type, made by the commit at {@code time}. */
  public static ColumnBatches allRows(LogState state, String changeType, CommitTime time) {
    Map<String, Object> marks =
        Map.of(
            CommitChanges.CHANGE_TYPE.name(),
            changeType,
            CommitChanges.VERSION.name(),
            time.version(),
            CommitChanges.TIMESTAMP.name(),
            time.timestamp());
    return open(
        state,
        () ->
            state
                .files(FileProjection.FILES_WITHOUT_STATISTICS)
                .map(file -> FileRead.of(file, marks)));
  }

  /** A change file gives its rows' types itself, so its reads have none. */
  private static List<FileRead> ofType(List<FileRead> tasks, String changeType) {
    return tasks.stream()
        .filter(task -> changeType.equals(task.constants().get(CommitChanges.CHANGE_TYPE.name())))
        .toList();
  }

  private static ColumnBatches open(LogState state, Supplier<Stream<FileRead>> tasks) {
    Schema columns = CommitChanges.columns(state.root(), state.metadata().schema());
    return ScanBatches.open(
        state.root(),
        ScanShape.of(state.metadata(), state.columnMapping(), columns, null),
        tasks.get(),
        Long.MAX_VALUE);
  }
}
