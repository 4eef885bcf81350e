package dev.tidelog.internal.operation;

import dev.tidelog.history.Commit;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A change whose files are written, with the number of rows that it adds and removes. */
public record PreparedChange(Change change, long rowsAdded, long rowsRemoved) {
  static final PreparedChange NOTHING = new PreparedChange(Change.of("WRITE", List.of()), 0, 0);

  /** Returns the change as it is committed: with its metrics and the applications' versions. */
  Change toCommit(List<AppTransaction> applications) {
    List<Action> actions = new ArrayList<>(change.actions());
    actions.addAll(applications);
    Map<String, String> metrics = new TreeMap<>();
    List<AddFile> added = change.all(AddFile.class);
    int removed = change.removed().size();
    if (!added.isEmpty() || removed > 0) {
      metrics.put("numFiles", Integer.toString(added.size()));
      metrics.put("numOutputRows", Long.toString(rowsAdded));
      metrics.put("numOutputBytes", Long.toString(added.stream().mapToLong(AddFile::size).sum()));
    }
    if (removed > 0) {
      metrics.put("numRemovedFiles", Integer.toString(removed));
      metrics.put("numDeletedRows", Long.toString(rowsRemoved));
    }
    return change.withActions(actions).withMetrics(metrics);
  }

  WriteResult result(Outcome outcome, LogState state, Optional<Commit> commit) {
    List<String> removed = change.removed().paths(state.root().paths());
    return new WriteResult(
        outcome,
        state.version(),
        commit,
        rowsAdded,
        rowsRemoved,
        change.all(AddFile.class).size(),
        removed);
  }
}
