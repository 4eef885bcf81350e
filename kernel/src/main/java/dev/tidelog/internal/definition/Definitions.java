package dev.tidelog.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Works out a table's metadata when it is created, replaced, altered or given more columns. */
public final class Definitions {

  private static final Pattern TRANSFORM =
      Pattern.compile("(?is)\\s*(hour|day|month|year)s?\\s*\\((.+)\\)\\s*");

  private Definitions() {}

  public static TargetTable create(TableRoot root, TableDefinition definition, Instant created) {
    return define(blank(root, created), definition, root.environment());
  }

  /** Defines a table over files that exist, and so know each column by its logical name. */
  public static TargetTable convert(TableRoot root, TableDefinition definition, Instant created) {
    return define(blank(root, created), definition, Field::name, root.environment());
  }

  private static TargetTable blank(TableRoot root, Instant created) {
    String id = root.environment().newId().toString();
    Metadata blank = Metadata.of(id, Schema.of(), List.of(), Map.of(), created.toEpochMilli());
    return new TargetTable(Protocol.BASE, blank, Clustering.NONE);
  }

  public static TargetTable replace(LogState state, TableDefinition definition) {
    if (!definition.partitioning().isEmpty()
        && state.protocol().supports(TableFeature.CLUSTERING)) {
      throw Refusals.invalid(
          "%s is a clustered table, which cannot become partitioned. Write a new table.",
          state.root());
    }
    return define(TargetTable.of(state), definition, state.root().environment());
  }

  private static TargetTable define(
      TargetTable base, TableDefinition definition, Environment environment) {
    return define(base, definition, field -> "col-" + environment.newId(), environment);
  }

  private static TargetTable define(
      TargetTable base,
      TableDefinition definition,
      Function<Field, String> physicalName,
      Environment environment) {
    SchemaRules.requireShallow(definition.schema());
    UnknownColumns.requireNone(definition.schema());
    List<Field> fields =
        new ArrayList<>(SchemaFields.mapFields(definition.schema(), ColumnIds::stripped).fields());
    List<String> partitions = new ArrayList<>();
    definition
        .partitioning()
        .forEach(partition -> partitions.add(partitionColumn(partition, fields)));
    Schema schema = new Schema(fields);
    TargetTable table =
        PropertyEdit.of(definition.properties())
            .applyTo(base.with(base.metadata().withNewSchema(schema, partitions)));
    if (!table.metadata().configuration().containsKey(TableProperties.COLUMN_MAPPING_MODE)
        && SchemaRules.needingMapping(schema).isPresent()) {
      table = PropertyEdit.of(Map.of(TableProperties.COLUMN_MAPPING_MODE, "name")).applyTo(table);
    }
    table = complete(table, physicalName, environment);
    SchemaRules.check(table);
    SchemaRules.checkStatisticsColumns(base.metadata(), table.metadata());
    RowRules.requireEnforceable(table.metadata(), environment.clock());
    if (!definition.clustering().isEmpty() && !partitions.isEmpty()) {
      throw Refusals.invalid(
          "A table cannot be clustered by %s and have partitions. Choose one of the two.",
          definition.clustering());
    }
    return new TargetTable(
        table.protocol(), table.metadata(), Clustering.by(table, definition.clustering()));
  }

  /** Checks edited properties against the table, and adds what they entail. */
  static TargetTable alter(TargetTable current, TargetTable edited, Environment environment) {
    ColumnMapping before = current.mapping();
    ColumnMapping after = edited.mapping();
    if (before != after && !(before == ColumnMapping.NONE && after == ColumnMapping.NAME)) {
      throw Refusals.invalid(
          "%s cannot go from %s to %s, since the existing files would be misread. Only none to name is possible; else write a new table.",
          TableProperties.COLUMN_MAPPING_MODE,
          before.name().toLowerCase(Locale.ROOT),
          after.name().toLowerCase(Locale.ROOT));
    }
    Metadata metadata = edited.metadata();
    if (before != after) {
      metadata =
          metadata.withChangedSchema(
              SchemaFields.mapFields(metadata.schema(), ColumnIds::unmapped));
    }
    // Existing files store each column under its logical name, so that becomes its physical name.
    TargetTable table = complete(edited.with(metadata), Field::name, environment);
    SchemaRules.checkAgainstProperties(table.metadata());
    SchemaRules.checkStatisticsColumns(current.metadata(), table.metadata());
    return table;
  }

  public static TargetTable merge(TargetTable table, Schema given, Environment environment) {
    SchemaRules.requireShallow(given);
    Schema merged = SchemaFields.merge(table.schema(), given);
    if (merged.equals(table.schema())) {
      return table;
    }
    Metadata metadata = table.metadata().withChangedSchema(merged);
    TargetTable wider = complete(table.with(metadata), physicalNamesOfAdded(metadata), environment);
    SchemaRules.check(wider);
    return wider;
  }

  /**
   * Writers that add the same columns to the same schema choose the same physical names, so that
   * the files of each fit the schema that the first one commits. The highest column id only rises,
   * so a column that is dropped and added again gets another name.
   */
  private static Function<Field, String> physicalNamesOfAdded(Metadata merged) {
    String seed =
        merged.id()
            + " "
            + merged.configuration().get(ColumnMapping.MAX_FIELD_ID)
            + " "
            + merged.schemaString();
    AtomicInteger count = new AtomicInteger();
    return field ->
        "col-" + UUID.nameUUIDFromBytes((count.incrementAndGet() + " " + seed).getBytes(UTF_8));
  }

  private static TargetTable complete(
      TargetTable table, Function<Field, String> physicalName, Environment environment) {
    Metadata metadata = RowTracking.withColumnNames(table, environment);
    return table.with(
        table.mapping() == ColumnMapping.NONE
            ? metadata
            : ColumnIds.assign(metadata, physicalName));
  }

  /**
   * Returns the column that a partition names, and adds it to {@code fields} if it is generated.
   */
  private static String partitionColumn(String partition, List<Field> fields) {
    Schema schema = new Schema(fields);
    Matcher transform = TRANSFORM.matcher(partition);
    if (schema.indexOf(partition) >= 0 || !transform.matches()) {
      List<Field> path = ColumnPaths.find(schema, partition).path();
      if (path.size() > 1) {
        throw Refusals.invalid(
            "%s is a nested field, which cannot be a partition. Use a top-level column.",
            Refusals.quote(partition));
      }
      return path.get(0).name();
    }
    Expression.Column source = ColumnPaths.find(schema, transform.group(2));
    String unit = transform.group(1).toLowerCase(Locale.ROOT);
    if (!TypeRules.isTime(source.type())
        || (unit.equals("hour") && source.type() == PrimitiveType.DATE)) {
      throw Refusals.invalid(
          "The partition %s is taken from a %s column. Use a timestamp, or for day, month and year a date.",
          Refusals.quote(partition), source.type());
    }
    String name =
        source.path().stream().map(Field::name).collect(Collectors.joining("_")) + "_" + unit;
    Field generated =
        TimePartition.define(
            name, source.path(), ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S"));
    if (schema.indexOf(name) < 0) {
      fields.add(generated);
    } else if (!schema.field(name).equals(generated)) {
      throw Refusals.invalid(
          "The partition %s needs the name %s, which a column has. Partition by that column, or rename it.",
          Refusals.quote(partition), name);
    }
    return name;
  }
}
