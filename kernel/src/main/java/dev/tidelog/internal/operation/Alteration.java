package dev.tidelog.internal.operation;

import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.definition.TableEdit;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.Constraint;
import dev.tidelog.internal.rows.SchemaFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Commits edits of a table's definition, with what they ask of its rows and files. */
public final class Alteration {
  private Alteration() {}

  /** Applies the edits to the latest version, and again to a newer one after each lost race. */
  public static WriteResult run(OperationRunner runner, List<TableEdit> edits) {
    ConstraintCheck check = new ConstraintCheck();
    return runner.replan(job -> plan(job, edits, check));
  }

  private static PreparedChange plan(Job job, List<TableEdit> edits, ConstraintCheck check) {
    LogState basis = job.basis();
    TargetTable destination = job.destination();
    for (TableEdit edit : edits) {
      destination = edit.change().apply(destination, basis.root().environment());
    }
    job.settings().approval().accept(basis.metadata(), destination.metadata());
    List<Action> actions = destination.actionsAfter(basis);
    if (actions.isEmpty()) {
      return PreparedChange.NOTHING;
    }
    check.requireHold(job, newConstraints(job.destination(), destination));
    if (destination.tracksRows() && !job.destination().tracksRows()) {
      // Every live file needs row ids from this version on; committing it again assigns them.
      try (Stream<AddFile> files = basis.files()) {
        files
            .filter(file -> file.baseRowId() == null)
            .forEach(file -> actions.add(job.counted(file).withDataChange(false)));
      }
    }
    Map<String, String> parameters = new HashMap<>();
    edits.forEach(
        edit ->
            edit.parameters()
                .forEach(
                    (key, value) ->
                        parameters.merge(key, value, (first, second) -> first + ", " + second)));
    // The first edit names the commit: a column that is added and then moved is an ADD COLUMNS.
    return new PreparedChange(
        Change.of(edits.get(0).operation(), actions).withParameters(parameters), 0, 0);
  }

  /**
   * They are checked against the rows as they are read now, so the columns must stay as they are.
   */
  private static Map<String, String> newConstraints(TargetTable before, TargetTable after) {
    Map<String, String> constraints = new TreeMap<>(after.metadata().configuration());
    constraints.keySet().removeIf(key -> !Constraint.isConstraint(key));
    constraints.entrySet().removeAll(before.metadata().configuration().entrySet());
    if (!constraints.isEmpty() && !shape(before).equals(shape(after))) {
      throw Refusals.invalid(
          "%s cannot be added in the commit that changes the columns. Commit that change first.",
          String.join(" and ", constraints.keySet()));
    }
    return constraints;
  }

  private static List<String> shape(TargetTable table) {
    return SchemaFields.allFields(table.schema()).stream()
        .map(field -> field.name() + " " + table.mapping().physicalName(field) + " " + field.type())
        .toList();
  }
}
