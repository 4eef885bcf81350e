package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.rows.Constraint;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What else in a table's definition names a column, and so forbids or follows a change to it. */
final class ColumnUses {
  private static final String POLICY_PREFIX = TableProperties.TIDELOG_PREFIX + "retention.";

  private ColumnUses() {}

  /** Fails if a constraint or a generated column reads the column. Their SQL is stored as text. */
  static void requireNoExpression(Metadata table, SchemaPath column, String verb) {
    for (Constraint constraint : Constraint.allOf(table)) {
      if (reads(constraint.condition(), column)) {
        throw Refusals.invalid(
            "The column %s cannot be %s, since %s (%s) reads it. Drop that constraint first.",
            column, verb, constraint.name(), constraint.sql());
      }
    }
    for (Field field : table.schema().fields()) {
      Optional<String> sql = field.metadata().text(TimePartition.GENERATION_EXPRESSION);
      if (sql.isPresent() && reads(Expression.parseStored(sql.get(), table.schema()), column)) {
        throw Refusals.invalid(
            "The column %s cannot be %s, since %s is generated from it as %s. Drop that column first.",
            column, verb, field.name(), sql.get());
      }
    }
  }

  private static boolean reads(Expression expression, SchemaPath column) {
    return expression.columns().anyMatch(read -> column.covers(names(read)));
  }

  /**
   * A retention policy finds its column by name and type, and could come to drop data by another.
   */
  static void requireNoPolicy(Metadata table, SchemaPath column, String verb) {
    if (isPartition(table, column)
        && table.configuration().keySet().stream()
            .anyMatch(key -> key.toLowerCase(Locale.ROOT).startsWith(POLICY_PREFIX))) {
      throw Refusals.invalid(
          "The partition column %s cannot be %s while the table has a retention policy. Unset the policy, and set it again afterwards.",
          column, verb);
    }
  }

  /** Fails if the table is partitioned or clustered by the column. */
  static void requireNoLayout(TargetTable table, SchemaPath column) {
    if (isPartition(table.metadata(), column)) {
      throw Refusals.invalid(
          "%s is a partition column, which cannot be dropped. Replace the table with other partitions.",
          column);
    }
    if (table.clustering().columnsIn(table).stream()
        .anyMatch(clustered -> column.covers(names(clustered)))) {
      throw Refusals.invalid(
          "The table is clustered by %s, so that cannot be dropped. Change the columns of CLUSTER BY first.",
          column);
    }
  }

  /**
   * Carries a new name into the partition and statistics columns. A null name drops the column from
   * the latter.
   */
  static Metadata renamed(Metadata table, Schema before, SchemaPath column, @Nullable String name) {
    Metadata renamed =
        name == null
            ? table
            : table.withPartitionColumns(
                table.partitionColumns().stream()
                    .map(partition -> column.covers(List.of(partition)) ? name : partition)
                    .toList());
    String indexed = table.configuration().get(TableProperties.STATISTICS_COLUMNS);
    if (indexed == null) {
      return renamed;
    }
    List<String> kept = new ArrayList<>();
    for (String entry : ColumnPaths.list(indexed)) {
      List<String> path =
          new ArrayList<>(
              ColumnPaths.lookUp(before, entry).map(ColumnUses::names).orElse(List.of()));
      if (!column.covers(path)) {
        kept.add(entry);
      } else if (name != null) {
        path.set(column.steps().size() - 1, name);
        kept.add(
            path.stream()
                .map(part -> part.matches("[A-Za-z_]\\w*") ? part : ColumnPaths.quote(part))
                .collect(Collectors.joining(".")));
      }
    }
    return renamed.withProperty(TableProperties.STATISTICS_COLUMNS, String.join(",", kept));
  }

  private static boolean isPartition(Metadata table, SchemaPath column) {
    return table.partitionColumns().stream()
        .anyMatch(partition -> column.covers(List.of(partition)));
  }

  private static List<String> names(Expression.Column column) {
    return column.path().stream().map(Field::name).toList();
  }
}
