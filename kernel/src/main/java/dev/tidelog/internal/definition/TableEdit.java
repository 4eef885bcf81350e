package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One change to a table's definition, as one {@code ALTER TABLE} makes it. It is immutable, and is
 * applied anew to each version that its commit tries to follow.
 *
 * @param operation Spark's name for it, which goes to the history with the {@code parameters}
 * @param change returns the changed table, or fails where Spark refuses the change
 */
public record TableEdit(
    String operation,
    Map<String, String> parameters,
    BiFunction<TargetTable, Environment, TargetTable> change) {

  /** Sets properties, and adds the features that they ask for. */
  public static TableEdit set(Map<String, String> given) {
    Map<String, String> properties = new TreeMap<>(given);
    return new TableEdit(
        "SET TBLPROPERTIES",
        Map.of("properties", JsonObject.ofTexts(properties).toJson()),
        (table, environment) ->
            Definitions.alter(table, PropertyEdit.of(properties).applyTo(table), environment));
  }

  /** Removes properties. One that is not set is ignored. */
  public static TableEdit unset(Collection<String> given) {
    List<String> keys = List.copyOf(given);
    return new TableEdit(
        "UNSET TBLPROPERTIES",
        Map.of("properties", JsonValue.ofTexts(keys).toJson()),
        (table, environment) -> {
          Map<String, String> properties = new HashMap<>(table.metadata().configuration());
          for (String key : keys) {
            PropertyRules.requireRemovable(key);
            properties.keySet().removeIf(stored -> PropertyRules.isSameKey(stored, key));
          }
          return Definitions.alter(
              table, table.with(table.metadata().withConfiguration(properties)), environment);
        });
  }

  /** Sets the table's description, or removes it. Spark calls that the property {@code comment}. */
  public static TableEdit describe(@Nullable String text) {
    return new TableEdit(
        text == null ? "UNSET TBLPROPERTIES" : "SET TBLPROPERTIES",
        Map.of("comment", Objects.requireNonNullElse(text, "")),
        (table, environment) -> table.with(table.metadata().withDescription(text)));
  }

  /** Adds a CHECK constraint. Whoever commits it checks the rows. */
  public static TableEdit addConstraint(String name, String sql) {
    String key = TableProperties.CONSTRAINT_PREFIX + name;
    return new TableEdit(
        "ADD CONSTRAINT",
        Map.of("name", name, "expr", sql),
        (table, environment) -> {
          constraint(table, key)
              .ifPresent(
                  existing -> {
                    throw Refusals.invalid(
                        "The table already has the constraint %s (%s). Drop it first, or choose another name.",
                        name, existing);
                  });
          if (name.isBlank() || name.equalsIgnoreCase("__CHAR_VARCHAR_STRING_LENGTH_CHECK__")) {
            throw Refusals.invalid(
                "%s cannot name a constraint. Choose another name.", Refusals.quote(name));
          }
          return set(Map.of(key, sql)).change.apply(table, environment);
        });
  }

  /** Drops a CHECK constraint, which must exist. */
  public static TableEdit dropConstraint(String name) {
    TableEdit drop = dropConstraintIfExists(name);
    return new TableEdit(
        drop.operation,
        drop.parameters,
        (table, environment) -> {
          if (constraint(table, TableProperties.CONSTRAINT_PREFIX + name).isEmpty()) {
            throw Refusals.invalid(
                "The table has no constraint %s. Name one of its %s* properties, or write IF EXISTS.",
                Refusals.quote(name), TableProperties.CONSTRAINT_PREFIX);
          }
          return drop.change.apply(table, environment);
        });
  }

  public static TableEdit dropConstraintIfExists(String name) {
    return new TableEdit(
        "DROP CONSTRAINT",
        Map.of("name", name),
        unset(List.of(TableProperties.CONSTRAINT_PREFIX + name)).change);
  }

  /** Sets the clustering columns. No file is rewritten. */
  public static TableEdit clusterBy(List<String> given) {
    List<String> columns = List.copyOf(given);
    return new TableEdit(
        "CLUSTER BY",
        Map.of("newClusteringColumns", String.join(",", columns)),
        (table, environment) -> {
          if (!columns.isEmpty() && !table.metadata().partitionColumns().isEmpty()) {
            throw Refusals.invalid(
                "The table is partitioned by %s, so it cannot be clustered. To sort the rows within its partitions, use Write.clustering.",
                table.metadata().partitionColumns());
          }
          TargetTable clustered =
              new TargetTable(table.protocol(), table.metadata(), Clustering.by(table, columns));
          Clustering.requireStatistics(clustered);
          return clustered;
        });
  }

  private static Optional<String> constraint(TargetTable table, String key) {
    return table.metadata().configuration().entrySet().stream()
        .filter(property -> property.getKey().equalsIgnoreCase(key))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
