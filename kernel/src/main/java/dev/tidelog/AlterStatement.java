package dev.tidelog;

import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.definition.ColumnEdits;
import dev.tidelog.internal.definition.TableEdit;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.operation.Alteration;
import dev.tidelog.internal.operation.FeatureDrop;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.recovery.Adoption;
import dev.tidelog.internal.rows.Constraint;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.sql.AlterSyntax;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs an {@code ALTER TABLE} statement as the edits that {@link AlterTable} would make. */
final class AlterStatement {
  private static final String DESCRIPTION = "comment";

  private AlterStatement() {}

  static WriteResult run(TableContext table, OperationRunner runner, AlterSyntax statement) {
    AlterSyntax.Step first = statement.steps().get(0);
    if (first instanceof AlterSyntax.DropFeature drop) {
      if (drop.truncatesHistory()) {
        throw Refusals.invalid(
            "TRUNCATE HISTORY is for features that readers need, and Tidelog drops only those of writers. Leave the clause out.");
      }
      return dropFeature(table, runner, drop.name());
    }
    return Alteration.run(
        runner,
        first instanceof AlterSyntax.Property
            ? properties(statement.steps().stream().map(AlterSyntax.Property.class::cast).toList())
            : statement.steps().stream().flatMap(AlterStatement::edits).toList());
  }

  static WriteResult dropFeature(TableContext table, OperationRunner runner, String name) {
    return runner.replan(
        job -> FeatureDrop.plan(job, name, state -> Adoption.dropping(table, state)));
  }

  /** Properties are checked together, so they make one edit. */
  private static List<TableEdit> properties(List<AlterSyntax.Property> given) {
    Map<String, String> set = new HashMap<>();
    Set<String> named = new LinkedHashSet<>();
    for (AlterSyntax.Property property : given) {
      String value = property.value();
      if (!named.add(property.key()) && value != null) {
        throw Refusals.invalid("The property %s is given twice. Give it once.", property.key());
      } else if (value != null
          && (Constraint.isConstraint(property.key())
              || List.of("location", "provider").contains(property.key()))) {
        throw Refusals.invalid(
            "Spark reserves the property %s. For a constraint, write ADD CONSTRAINT; else choose another name.",
            property.key());
      } else if (value != null) {
        set.put(property.key(), value);
      }
    }
    boolean unsets = set.isEmpty();
    List<TableEdit> edits = new ArrayList<>();
    if (named.remove(DESCRIPTION)) {
      edits.add(TableEdit.describe(set.remove(DESCRIPTION)));
    }
    edits.add(unsets ? TableEdit.unset(named) : TableEdit.set(set));
    return edits;
  }

  private static Stream<TableEdit> edits(AlterSyntax.Step step) {
    if (step instanceof AlterSyntax.DropColumns drop) {
      return drop.columns().stream()
          .map(drop.ifExists() ? ColumnEdits::dropIfExists : ColumnEdits::drop);
    }
    return Stream.of(edit(step));
  }

  private static TableEdit edit(AlterSyntax.Step step) {
    if (step instanceof AlterSyntax.AddColumn add) {
      int last = add.column().size() - 1;
      Field typed = ofType(add.type());
      String fallback = add.fallback();
      return ColumnEdits.add(
          add.column().subList(0, last),
          new Field(
              add.column().get(last),
              typed.type(),
              add.nullable(),
              fallback == null
                  ? typed.metadata()
                  : typed.metadata().with(RowRules.DEFAULT, fallback)));
    } else if (step instanceof AlterSyntax.Rename rename) {
      return ColumnEdits.rename(rename.column(), rename.name());
    } else if (step instanceof AlterSyntax.Move move) {
      return ColumnEdits.move(move.column(), move.after());
    } else if (step instanceof AlterSyntax.ChangeType change) {
      return ColumnEdits.changeType(change.column(), ofType(change.type()));
    } else if (step instanceof AlterSyntax.Comment comment) {
      return ColumnEdits.comment(comment.column(), comment.text());
    } else if (step instanceof AlterSyntax.Default fallback) {
      return ColumnEdits.changeDefault(fallback.column(), fallback.sql());
    } else if (step instanceof AlterSyntax.Nullability change) {
      return change.nullable()
          ? ColumnEdits.dropNotNull(change.column())
          : ColumnEdits.setNotNull(change.column());
    } else if (step instanceof AlterSyntax.AddConstraint add) {
      return TableEdit.addConstraint(add.name(), add.sql());
    } else if (step instanceof AlterSyntax.DropConstraint drop) {
      return drop.ifExists()
          ? TableEdit.dropConstraintIfExists(drop.name())
          : TableEdit.dropConstraint(drop.name());
    }
    return TableEdit.clusterBy(
        ((AlterSyntax.ClusterBy) step)
            .columns().stream()
                .map(
                    parts ->
                        parts.stream().map(ColumnPaths::quote).collect(Collectors.joining(".")))
                .toList());
  }

  private static Field ofType(String sql) {
    return Schema.parse("c " + sql).field(0);
  }
}
