package dev.tidelog.internal.commit;

import dev.tidelog.history.Commit;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The callers that share one attempt at one version. */
final class CommitGroup {
  private final List<Request> writers = new ArrayList<>();
  private final List<Request> repeats = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private final Map<String, AppTransaction> applications = new LinkedHashMap<>();

  /** Adds a caller. One that repeats an earlier member's application version writes nothing. */
  void add(Request request, Change change) {
    List<AppTransaction> transactions = change.all(AppTransaction.class);
    if (ApplicationVersions.areWritten(transactions, applications)) {
      repeats.add(request);
      return;
    }
    transactions.forEach(own -> applications.put(own.appId(), own));
    writers.add(request);
    changes.add(change);
  }

  /** Returns the newest transaction that the members write for each application. */
  Map<String, AppTransaction> applications() {
    return applications;
  }

  int size() {
    return writers.size();
  }

  /** Returns the one change that does what all the members ask. Their metrics add up. */
  Change change() {
    if (changes.size() == 1) {
      return changes.get(0);
    }
    List<Action> actions = new ArrayList<>(applications.values());
    Map<String, String> metrics = new HashMap<>();
    for (Change change : changes) {
      actions.addAll(change.all(AddFile.class));
      change.metrics().forEach((name, value) -> metrics.merge(name, value, CommitGroup::sum));
    }
    return changes.get(0).withActions(actions).withMetrics(metrics);
  }

  void complete(LogState state, Commit commit) {
    Committed committed = new Committed(state, Optional.of(commit));
    writers.forEach(request -> request.result().complete(committed));
    repeats.forEach(request -> request.result().complete(new Committed(state, Optional.empty())));
  }

  private static String sum(String first, String second) {
    Long left = JsonValue.of(first).asLong();
    Long right = JsonValue.of(second).asLong();
    return left == null || right == null ? first : Long.toString(left + right);
  }
}
