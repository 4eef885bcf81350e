package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a commit is to do. The commit path adds the rest: {@code commitInfo}, the protocol that the
 * metadata needs, the enablement properties, row ids, and the times of removes and transactions.
 *
 * @param parameters and {@code metrics} go to the history
 * @param actions all but the removes
 * @param extension further members of {@code commitInfo.tidelog}
 * @param preservesRowIds false if the change copies rows into new files without their row ids
 * @param afterMillis a time that the commit's timestamp must exceed
 */
public record Change(
    String operation,
    Map<String, String> parameters,
    Map<String, String> metrics,
    List<Action> actions,
    RemovedFiles removed,
    ReadSet reads,
    JsonObject extension,
    long afterMillis,
    Cleanup cleanup,
    boolean preservesRowIds,
    Optional<TableFeature> droppedFeature) {

  /** Whether a checkpoint that follows the commit may be followed by a log cleanup. */
  public enum Cleanup {
    ALLOWED,
    NEVER
  }

  public static Change of(String operation, List<? extends Action> actions) {
    List<Action> others = new ArrayList<>(actions.size());
    RemovedFiles removed = new RemovedFiles();
    for (Action action : actions) {
      if (action instanceof RemoveFile remove) {
        removed.add(remove);
      } else {
        others.add(action);
      }
    }
    return new Change(
        operation,
        Map.of(),
        Map.of(),
        Collections.unmodifiableList(others),
        removed,
        ReadSet.NOTHING,
        JsonObject.EMPTY,
        Long.MIN_VALUE,
        Cleanup.ALLOWED,
        true,
        Optional.empty());
  }

  /** Returns the change with these removes in place of its own. */
  public Change removing(RemovedFiles files) {
    return with(parts -> parts.removed = files);
  }

  public Change withParameters(Map<String, String> values) {
    return with(parts -> parts.parameters = values);
  }

  public Change withMetrics(Map<String, String> values) {
    return with(parts -> parts.metrics = values);
  }

  public Change withActions(List<Action> all) {
    return with(parts -> parts.actions = all);
  }

  public Change withReads(ReadSet read) {
    return with(parts -> parts.reads = read);
  }

  public Change withExtension(String member, JsonValue value) {
    return with(parts -> parts.extension = extension.with(member, value));
  }

  public Change after(long millis) {
    return with(parts -> parts.afterMillis = millis);
  }

  public Change withoutRowIds() {
    return with(parts -> parts.preservesRowIds = false);
  }

  public Change withoutCleanup() {
    return with(parts -> parts.cleanup = Cleanup.NEVER);
  }

  /**
   * Returns this change as one that also takes a writer feature out of the protocol, under the
   * operation and the parameter by which Spark records that. Its metadata must not use the feature.
   */
  public Change dropping(TableFeature feature) {
    Map<String, String> named = new HashMap<>(parameters);
    named.put("featureName", feature.featureName());
    return with(
        parts -> {
          parts.operation = "DROP FEATURE";
          parts.parameters = named;
          parts.droppedFeature = Optional.of(feature);
        });
  }

  /** Tells whether the change only adds data, having read none. */
  public boolean isBlindAppend() {
    for (Action action : actions) {
      if (!(action instanceof AppTransaction
          || (action instanceof AddFile add && add.dataChange()))) {
        return false;
      }
    }
    return reads.isNothing() && removed.isEmpty();
  }

  /** Returns the actions of one kind, which cannot be removes. */
  public <A extends Action> List<A> all(Class<A> kind) {
    List<A> found = new ArrayList<>();
    for (Action action : actions) {
      if (kind.isInstance(action)) {
        found.add(kind.cast(action));
      }
    }
    return found;
  }

  private Change with(Consumer<Parts> edit) {
    Parts parts = new Parts(this);
    edit.accept(parts);
    return new Change(
        parts.operation,
        parts.parameters,
        parts.metrics,
        parts.actions,
        parts.removed,
        parts.reads,
        parts.extension,
        parts.afterMillis,
        parts.cleanup,
        parts.preservesRowIds,
        parts.droppedFeature);
  }

  /** A change while it is being copied. */
  private static final class Parts {
    String operation;
    Map<String, String> parameters;
    Map<String, String> metrics;
    List<Action> actions;
    RemovedFiles removed;
    ReadSet reads;
    JsonObject extension;
    long afterMillis;
    Cleanup cleanup;
    boolean preservesRowIds;
    Optional<TableFeature> droppedFeature;

    Parts(Change from) {
      operation = from.operation;
      parameters = from.parameters;
      metrics = from.metrics;
      actions = from.actions;
      removed = from.removed;
      reads = from.reads;
      extension = from.extension;
      afterMillis = from.afterMillis;
      cleanup = from.cleanup;
      preservesRowIds = from.preservesRowIds;
      droppedFeature = from.droppedFeature;
    }
  }
}
