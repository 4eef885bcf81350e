package dev.tidelog.internal.operation;

import dev.tidelog.history.Commit;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A change whose files are written, with the number of rows that it adds and removes. */
public record PreparedChange(Change change, long rowsAdded, long rowsRemoved) {
  public static final PreparedChange NOTHING =
      new PreparedChange(Change.of("WRITE", List.of()), 0, 0);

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
    metrics.putAll(change.metrics());
    return change.withActions(actions).withMetrics(metrics);
  }

  WriteResult result(Outcome outcome, LogState state, Optional<Commit> commit) {
    LogPaths paths = state.root().paths();
    List<AddFile> added = change.all(AddFile.class);
    List<String> removed = change.removed().paths(paths);
    // A file that only gets another deletion vector neither joins the table nor leaves it.
    Set<String> hiding =
        added.stream()
            .filter(file -> file.deletionVector() != null)
            .map(file -> paths.plain(file.path()))
            .collect(Collectors.toSet());
    List<String> gone =
        hiding.isEmpty()
            ? removed
            : removed.stream().filter(path -> !hiding.contains(path)).toList();
    return new WriteResult(
        outcome,
        state.version(),
        commit,
        rowsAdded,
        rowsRemoved,
        added.size() - (removed.size() - gone.size()),
        gone);
  }
}
