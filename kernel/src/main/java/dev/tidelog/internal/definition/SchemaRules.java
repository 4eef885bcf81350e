package dev.tidelog.internal.definition;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a schema must satisfy so that every engine can read the table. */
public final class SchemaRules {
  private static final String NEED_MAPPING = " ,;{}()\n\t=";
  private static final List<String> CHANGE_FEED_COLUMNS =
      List.of(ChangeFile.CHANGE_TYPE, "_commit_version", "_commit_timestamp");

  private SchemaRules() {}

  static void check(TargetTable table) {
    Schema schema = table.schema();
    SchemaFields.allTypes(schema)
        .filter(Schema.class::isInstance)
        .map(Schema.class::cast)
        .forEach(SchemaRules::checkNames);
    Optional<String> unusual = needingMapping(schema);
    if (unusual.isPresent() && table.mapping() == ColumnMapping.NONE) {
      throw Refusals.invalid(
          "The column name %s holds a blank or one of ,;{}()= and so needs column mapping. Rename it, or set %s=name.",
          Refusals.quote(unusual.get()), TableProperties.COLUMN_MAPPING_MODE);
    }
    List<String> partitions = table.metadata().partitionColumns();
    for (String name : partitions) {
      if (!TypeRules.isOrdered(schema.field(name).type())
          && !(schema.field(name).type() instanceof IntervalType)) {
        throw Refusals.invalid(
            "The column %s is a %s, which cannot be a partition. Choose a column of single values.",
            name, schema.field(name).type());
      } else if (Collections.frequency(partitions, name) > 1) {
        throw Refusals.invalid("The partition column %s is given twice. Give it once.", name);
      }
    }
    if (partitions.size() == schema.size()) {
      throw Refusals.invalid(
          "Every column is a partition, which leaves none for the files. Partition by fewer columns.");
    }
    for (Field field : SchemaFields.allFields(schema)) {
      if (TypeRules.isCollated(field)) {
        throw new TidelogException(
            ErrorCode.UNSUPPORTED_FEATURE,
            "The column "
                + field.name()
                + " needs the table feature collations, which Tidelog cannot write. Use a plain string.");
      }
    }
    checkAgainstProperties(table.metadata());
  }

  static void checkAgainstProperties(Metadata metadata) {
    Schema schema = metadata.schema();
    for (String name : CHANGE_FEED_COLUMNS) {
      if (TableProperties.hasChangeFeed(metadata) && schema.indexOf(name) >= 0) {
        throw Refusals.invalid(
            "The change data feed reserves the column name %s. Rename the column, or leave the feed off.",
            name);
      }
    }
    if (metadata.isEnabled(TableProperties.ROW_TRACKING)
        && metadata.isEnabled(TableProperties.ROW_TRACKING_SUSPENDED)) {
      throw Refusals.invalid(
          "%s and %s exclude each other. Unset one.",
          TableProperties.ROW_TRACKING, TableProperties.ROW_TRACKING_SUSPENDED);
    }
    if (metadata.isEnabled(TableProperties.SYMLINK_MANIFESTS)
        && (TableFeature.DELETION_VECTORS.isUsedBy(metadata)
            || TableFeature.COLUMN_MAPPING.isUsedBy(metadata))) {
      throw Refusals.invalid(
          "Whoever reads the manifests of %s would misread deletion vectors and mapped columns. Leave one of them off.",
          TableProperties.SYMLINK_MANIFESTS);
    }
  }

  /**
   * Checks the statistics columns if they are newly set. A name that has gone stale is harmless.
   */
  static void checkStatisticsColumns(Metadata before, Metadata metadata) {
    Schema schema = metadata.schema();
    String names = metadata.configuration().getOrDefault(TableProperties.STATISTICS_COLUMNS, "");
    if (names.equals(before.configuration().get(TableProperties.STATISTICS_COLUMNS))) {
      return;
    }
    for (String name : ColumnPaths.list(names)) {
      if (metadata
          .partitionColumns()
          .contains(ColumnPaths.find(schema, name).path().get(0).name())) {
        throw Refusals.invalid(
            "%s names the partition column %s, which has no statistics. Leave it out.",
            TableProperties.STATISTICS_COLUMNS, name);
      }
    }
  }

  /** Returns a name that Parquet files cannot carry for every engine, if there is one. */
  static Optional<String> needingMapping(Schema schema) {
    return SchemaFields.allFields(schema).stream()
        .map(Field::name)
        .filter(name -> name.chars().anyMatch(c -> NEED_MAPPING.indexOf(c) >= 0))
        .findFirst();
  }

  public static void requireShallow(Schema schema) {
    List<DataType> level = List.of(schema);
    for (int depth = 0; !level.isEmpty(); depth++) {
      if (depth > Schema.MAX_DEPTH) {
        throw Refusals.invalid(
            "The schema nests deeper than %s levels. Flatten it.", Schema.MAX_DEPTH);
      }
      level = level.stream().flatMap(type -> SchemaFields.children(type).stream()).toList();
    }
  }

  /** Files leave void columns out. Fails where that cannot work, as in an array of voids. */
  public static void requireStorable(Metadata metadata) {
    Schema stored =
        new Schema(
            UnknownColumns.asVoid(metadata.schema()).fields().stream()
                .filter(field -> !metadata.partitionColumns().contains(field.name()))
                .toList());
    for (DataType type : SchemaFields.allTypes(stored).toList()) {
      boolean unstorable =
          type instanceof Schema
              ? SchemaFields.children(type).stream().allMatch(child -> child == PrimitiveType.VOID)
              : type != PrimitiveType.VOID
                  && SchemaFields.allTypes(type).anyMatch(inner -> inner == PrimitiveType.VOID);
      if (unstorable) {
        throw Refusals.invalid(
            "No file can hold the type %s, since empty structs and void are never stored. Merge a schema that gives it a typed column.",
            type);
      }
    }
  }

  private static void checkNames(Schema struct) {
    if (struct.size() == 0) {
      throw Refusals.invalid("A table or struct has no columns. Give it at least one.");
    }
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : struct.names()) {
      if (name.isBlank() || !seen.add(name)) {
        throw Refusals.invalid(
            "The column name %s is blank or used twice; letter case does not tell names apart. Rename it.",
            Refusals.quote(name));
      }
    }
  }
}
