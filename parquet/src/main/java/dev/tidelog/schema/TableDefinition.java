package dev.tidelog.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a table is made from. It is checked when the table is created.
 *
 * @param partitioning column names, or {@code hour(c)}, {@code day(c)}, {@code month(c)} and {@code
 *     year(c)}, which each add a generated column such as {@code c_day}, in UTC
 * @param clustering the columns by which engines that cluster should order the rows
 */
public record TableDefinition(
    Schema schema,
    List<String> partitioning,
    List<String> clustering,
    Map<String, String> properties) {
  /** Copies the collections. */
  public TableDefinition {
    partitioning = List.copyOf(partitioning);
    clustering = List.copyOf(clustering);
    properties = Map.copyOf(properties);
  }

  /** Returns the definition of an unpartitioned table with default properties. */
  public static TableDefinition of(Schema schema) {
    return new TableDefinition(schema, List.of(), List.of(), Map.of());
  }

  /** Returns a copy with these partitions, such as {@code "city"} or {@code "day(at)"}. */
  public TableDefinition partitionedBy(String... partitions) {
    return partitionedBy(List.of(partitions));
  }

  /** Returns a copy with these partitions. */
  public TableDefinition partitionedBy(List<String> partitions) {
    return new TableDefinition(schema, partitions, clustering, properties);
  }

  /** Returns a copy with up to four clustering columns, which exclude partitions. */
  public TableDefinition clusteredBy(String... columns) {
    return new TableDefinition(schema, partitioning, List.of(columns), properties);
  }

  /** Returns a copy with one more property. */
  public TableDefinition withProperty(String key, String value) {
    return withProperties(Map.of(key, value));
  }

  /** Returns a copy with more properties. */
  public TableDefinition withProperties(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(more);
    return new TableDefinition(schema, partitioning, clustering, all);
  }
}
