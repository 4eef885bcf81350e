package dev.tidelog.internal.definition;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A table's clustering columns, each as a path of physical names. */
public record Clustering(List<List<String>> columns) {
  public static final Clustering NONE = new Clustering(List.of());

  private static final int MAX_COLUMNS = 4;
  private static final String COLUMNS = "clusteringColumns";

  public static Clustering of(LogState state) {
    DomainMetadata domain = state.domains().get(DomainMetadata.CLUSTERING);
    if (domain == null || domain.removed()) {
      return NONE;
    }
    try {
      // The protocol's example lists plain names, and Spark writes a list for each column.
      return new Clustering(
          Json.parseObject(domain.configuration()).array(COLUMNS).stream()
              .map(
                  column -> column instanceof JsonValue.Array path ? path.items() : List.of(column))
              .map(path -> path.stream().map(JsonValue::asText).toList())
              .toList());
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.CORRUPT_LOG,
          "The domain %s of %s cannot be read: %s. Restore the commit that set it from a healthy copy."
              .formatted(DomainMetadata.CLUSTERING, state.root(), Json.reason(e)),
          e);
    }
  }

  /** Checks columns that a user has named. */
  public static Clustering by(TargetTable table, List<String> names) {
    List<List<String>> columns = new ArrayList<>();
    for (String name : names) {
      Expression.Column column = ColumnPaths.find(table.schema(), name);
      if (!hasBounds(column.type())) {
        throw Refusals.invalid(
            "The column %s is a %s, which has no bounds to cluster by. Choose a number, text or time.",
            name, column.type());
      } else if (table.metadata().partitionColumns().contains(column.path().get(0).name())) {
        throw Refusals.invalid(
            "%s is a partition column, so each file holds one value of it already. Cluster by other columns.",
            name);
      }
      columns.add(SchemaFields.physicalPath(column, table.mapping()));
    }
    if (columns.size() > MAX_COLUMNS || Set.copyOf(columns).size() < columns.size()) {
      throw Refusals.invalid(
          "A table cannot be clustered by %s. Give at most %s different columns.",
          names, MAX_COLUMNS);
    }
    return new Clustering(columns);
  }

  private static boolean hasBounds(DataType type) {
    return TypeRules.isOrdered(type)
        && type != PrimitiveType.BOOLEAN
        && type != PrimitiveType.BINARY;
  }

  /** Returns these columns as the table now calls them, without any that it has lost. */
  public List<Expression.Column> columnsIn(TargetTable table) {
    List<Expression.Column> leaves = leaves(table);
    return columns.stream()
        .flatMap(
            path ->
                leaves.stream()
                    .filter(
                        leaf ->
                            hasBounds(leaf.type())
                                && SchemaFields.physicalPath(leaf, table.mapping()).equals(path)))
        .toList();
  }

  /**
   * Fails unless every engine gathers statistics for the table's clustering columns, as the
   * protocol demands.
   */
  static void requireStatistics(TargetTable table) {
    String named = table.metadata().configuration().get(TableProperties.STATISTICS_COLUMNS);
    long leading =
        Objects.requireNonNullElse(
            TableProperties.number(table.metadata(), TableProperties.STATISTICS_COUNT), 32L);
    List<Expression.Column> indexed =
        named == null
            ? leaves(table).stream().limit(leading < 0 ? Long.MAX_VALUE : leading).toList()
            : ColumnPaths.list(named).stream()
                .flatMap(name -> ColumnPaths.lookUp(table.schema(), name).stream())
                .toList();
    for (Expression.Column column : table.clustering().columnsIn(table)) {
      if (indexed.stream()
          .noneMatch(
              other -> Collections.indexOfSubList(column.positions(), other.positions()) == 0)) {
        throw Refusals.invalid(
            "The clustering column %s would have no statistics. Name it in %s, or raise %s.",
            column.field().name(),
            TableProperties.STATISTICS_COLUMNS,
            TableProperties.STATISTICS_COUNT);
      }
    }
  }

  /** Returns the columns and nested fields that are not structs, in order. */
  private static List<Expression.Column> leaves(TargetTable table) {
    return leaves(table.schema(), "").map(name -> ColumnPaths.find(table.schema(), name)).toList();
  }

  private static Stream<String> leaves(Schema struct, String prefix) {
    return struct.fields().stream()
        .flatMap(
            field ->
                field.type() instanceof Schema inner
                    ? leaves(inner, prefix + ColumnPaths.quote(field.name()) + ".")
                    : Stream.of(prefix + ColumnPaths.quote(field.name())));
  }

  DomainMetadata toDomain() {
    JsonValue paths = new JsonValue.Array(columns.stream().map(JsonValue::ofTexts).toList());
    return new DomainMetadata(
        DomainMetadata.CLUSTERING, JsonObject.EMPTY.with(COLUMNS, paths).toJson(), false);
  }
}
