package dev.tidelog.internal.operation;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.definition.Definitions;
import dev.tidelog.internal.definition.PropertyEdit;
import dev.tidelog.internal.definition.PropertyRules;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.Constraint;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sets and removes table properties. */
public final class Alteration {
  private Alteration() {}

  /** Sets properties. Pass the same {@code check} each time that one commit is planned again. */
  public static PreparedChange set(Job job, Map<String, String> given, ConstraintCheck check) {
    PropertyEdit edit = PropertyEdit.of(given);
    return alter(
        job,
        edit.applyTo(job.destination()),
        "SET TBLPROPERTIES",
        JsonObject.ofTexts(new TreeMap<>(given)),
        check);
  }

  public static PreparedChange unset(Job job, Collection<String> keys) {
    Map<String, String> properties = new HashMap<>(job.basis().metadata().configuration());
    for (String key : keys) {
      PropertyRules.requireRemovable(key);
      properties.keySet().removeIf(stored -> PropertyRules.isSameKey(stored, key));
    }
    TargetTable destination =
        job.destination().with(job.basis().metadata().withConfiguration(properties));
    return alter(
        job, destination, "UNSET TBLPROPERTIES", JsonValue.ofTexts(keys), new ConstraintCheck());
  }

  private static PreparedChange alter(
      Job job, TargetTable edited, String operation, JsonValue asked, ConstraintCheck check) {
    LogState basis = job.basis();
    TargetTable destination = Definitions.alter(basis, edited);
    job.settings().approval().accept(basis.metadata(), destination.metadata());
    List<Action> actions = destination.actionsAfter(basis);
    if (actions.isEmpty()) {
      return PreparedChange.NOTHING;
    }
    Map<String, String> constraints = new TreeMap<>(destination.metadata().configuration());
    constraints.keySet().removeIf(key -> !Constraint.isConstraint(key));
    constraints.entrySet().removeAll(basis.metadata().configuration().entrySet());
    check.requireHold(job, constraints);
    if (destination.tracksRows() && !job.destination().tracksRows()) {
      // Every live file needs row ids from this version on; committing it again assigns them.
      try (Stream<AddFile> files = basis.files()) {
        files
            .filter(file -> file.baseRowId() == null)
            .forEach(file -> actions.add(job.counted(file).withDataChange(false)));
      }
    }
    return new PreparedChange(
        Change.of(operation, actions).withParameters(Map.of("properties", asked.toJson())), 0, 0);
  }
}
