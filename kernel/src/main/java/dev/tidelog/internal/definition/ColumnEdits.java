package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The edits of a table's columns. None rewrites a file, so each must leave the existing files
 * readable.
 */
public final class ColumnEdits {
  private static final String COMMENT = "comment";

  /**
   * Spark adds these to an existing table only when told to, since older clients then refuse it.
   */
  private static final List<TableFeature> ADDED_ONLY_BY_NAME =
      List.of(TableFeature.TIMESTAMP_NTZ, TableFeature.COLUMN_DEFAULTS);

  private ColumnEdits() {}

  /** Adds a field at the end of a struct, or of the table if {@code parent} is empty. */
  public static TableEdit add(List<String> parent, Field given) {
    return new TableEdit(
        "ADD COLUMNS",
        Map.of(
            "columns",
            parent.stream().map(name -> name + ".").collect(Collectors.joining()) + given),
        (table, environment) -> {
          Schema alone = Schema.of(given);
          SchemaRules.requireShallow(alone);
          UnknownColumns.requireNone(alone);
          SchemaFields.allFields(alone).forEach(ColumnEdits::requireNoRule);
          DataType struct =
              parent.isEmpty()
                  ? table.schema()
                  : SchemaPath.find(table.schema(), parent).last().type();
          if (!(struct instanceof Schema siblings)) {
            throw Refusals.invalid(
                "%s is a %s, which has no fields. Add to a struct; one in an array is called NAME.element.",
                String.join(".", parent), struct);
          }
          requireFree(siblings.fields(), given.name());
          Field added = SchemaFields.mapFields(alone, ColumnIds::stripped).field(0);
          Metadata metadata =
              table
                  .metadata()
                  .withChangedSchema(
                      SchemaPath.editMembers(table.schema(), parent, fields -> fields.add(added)));
          SchemaRules.requireShallow(metadata.schema());
          // A new physical name, or the column would show the values of a dropped one.
          return checked(
              table,
              table.mapping() == ColumnMapping.NONE
                  ? metadata
                  : ColumnIds.assign(metadata, field -> "col-" + environment.newId()));
        });
  }

  private static void requireNoRule(Field field) {
    if (!field.nullable()
        || field.metadata().keys().stream()
            .anyMatch(
                key ->
                    key.matches(
                        "CURRENT_DEFAULT|delta\\.(generationExpression|invariants|identity\\..*)"))) {
      throw Refusals.invalid(
          "The new column %s cannot be NOT NULL, generated or have a default, since the existing rows hold null in it. Add it plainly, and then set a default or a constraint.",
          field.name());
    }
  }

  public static TableEdit rename(List<String> column, String name) {
    return edit(
        "RENAME COLUMN",
        column,
        "renamed to " + name,
        (table, path) -> {
          requireMapping(table, path.requireField("be renamed"), "renamed");
          ColumnUses.requireNoExpression(table.metadata(), path, "renamed");
          ColumnUses.requireNoPolicy(table.metadata(), path, "renamed");
          Field old = path.last();
          Schema schema =
              path.editSiblings(
                  table.schema(),
                  fields -> {
                    requireFree(fields, name);
                    fields.set(
                        fields.indexOf(old),
                        new Field(name, old.type(), old.nullable(), old.metadata()));
                  });
          return ColumnUses.renamed(
              table.metadata().withChangedSchema(schema), table.schema(), path, name);
        });
  }

  public static TableEdit drop(List<String> column) {
    return edit(
        "DROP COLUMNS",
        column,
        "dropped",
        (table, path) -> {
          requireMapping(table, path.requireField("be dropped"), "dropped");
          ColumnUses.requireNoExpression(table.metadata(), path, "dropped");
          ColumnUses.requireNoLayout(table, path);
          Schema schema = path.editSiblings(table.schema(), fields -> fields.remove(path.last()));
          return ColumnUses.renamed(
              table.metadata().withChangedSchema(schema), table.schema(), path, null);
        });
  }

  public static TableEdit dropIfExists(List<String> column) {
    TableEdit drop = drop(column);
    return new TableEdit(
        drop.operation(),
        drop.parameters(),
        (table, environment) ->
            SchemaPath.exists(table.schema(), column)
                ? drop.change().apply(table, environment)
                : table);
  }

  /** Moves a field behind a sibling, or to the front if {@code after} is null. */
  public static TableEdit move(List<String> column, @Nullable String after) {
    return edit(
        "CHANGE COLUMN",
        column,
        after == null ? "FIRST" : "AFTER " + after,
        (table, path) -> {
          Metadata moved =
              table
                  .metadata()
                  .withChangedSchema(
                      path.requireField("be moved")
                          .editSiblings(
                              table.schema(),
                              fields -> {
                                int from = fields.indexOf(path.last());
                                int behind =
                                    after == null ? -1 : new Schema(fields).position(after);
                                fields.add(
                                    behind < from ? behind + 1 : behind, fields.remove(from));
                              }));
          Clustering.requireStatistics(table.with(moved));
          return moved;
        });
  }

  /** Gives a field the type of another, with its declared length if that is text. */
  public static TableEdit changeType(List<String> column, Field like) {
    return edit(
        "CHANGE COLUMN",
        column,
        "TYPE " + like.type(),
        (table, path) ->
            table
                .metadata()
                .withChangedSchema(TypeChange.apply(table, requireNoIdentity(path), like)));
  }

  public static TableEdit comment(List<String> column, String text) {
    return change(
        column,
        "COMMENT",
        path ->
            path.requireField("have a comment")
                .last()
                .withMetadata(path.last().metadata().with(COMMENT, text)));
  }

  /**
   * Sets what a write stores if it leaves the column out, or removes that if {@code sql} is null.
   */
  public static TableEdit changeDefault(List<String> column, @Nullable String sql) {
    TableEdit edit =
        change(
            column,
            sql == null ? "DROP DEFAULT" : "SET DEFAULT " + sql,
            path -> {
              Field field = requireNoIdentity(path).last();
              if (sql != null
                  && (path.steps().size() > 1
                      || field.metadata().keys().contains(TimePartition.GENERATION_EXPRESSION))) {
                throw Refusals.invalid(
                    "%s is nested or generated, so it cannot have a default. Name a plain column of the table.",
                    path);
              }
              return field.withMetadata(
                  sql == null
                      ? field.metadata().without(RowRules.DEFAULT)
                      : field.metadata().with(RowRules.DEFAULT, sql));
            });
    return sql == null
        ? edit
        : new TableEdit(
            edit.operation(),
            edit.parameters(),
            edit.change()
                .andThen(
                    table -> {
                      RowRules.requireUsableDefault(table.schema().field(column.get(0)));
                      return table;
                    }));
  }

  public static TableEdit dropNotNull(List<String> column) {
    return change(
        column,
        "DROP NOT NULL",
        path -> {
          Field field = requireNoIdentity(path).last();
          return field.nullable()
              ? field
              : new Field(
                  path.requireField("be made nullable").last().name(),
                  field.type(),
                  true,
                  field.metadata());
        });
  }

  /** As in Spark, this passes only for a column that is NOT NULL already. */
  public static TableEdit setNotNull(List<String> column) {
    return change(
        column,
        "SET NOT NULL",
        path -> {
          if (path.last().nullable()) {
            throw Refusals.invalid(
                "Delta cannot make the existing column %s NOT NULL. Add the constraint CHECK (%s IS NOT NULL), which has that effect.",
                path, path);
          }
          return path.last();
        });
  }

  private static TableEdit change(
      List<String> column, String what, Function<SchemaPath, Field> change) {
    return edit(
        "CHANGE COLUMN",
        column,
        what,
        (table, path) ->
            table.metadata().withChangedSchema(path.replace(table.schema(), change.apply(path))));
  }

  private static TableEdit edit(
      String operation,
      List<String> column,
      String what,
      BiFunction<TargetTable, SchemaPath, Metadata> change) {
    return new TableEdit(
        operation,
        Map.of("columns", String.join(".", column) + " " + what),
        (table, environment) -> {
          Metadata changed = change.apply(table, SchemaPath.find(table.schema(), column));
          return changed.schema().equals(table.schema()) ? table : checked(table, changed);
        });
  }

  private static TargetTable checked(TargetTable before, Metadata changed) {
    TargetTable after = before.with(changed);
    for (TableFeature feature : ADDED_ONLY_BY_NAME) {
      if (after.protocol().supports(feature) && !before.protocol().supports(feature)) {
        throw Refusals.invalid(
            "This change needs the table feature %s, which older clients lack. Set %s%s=supported first.",
            feature.featureName(), PropertyRules.FEATURE_PREFIX, feature.featureName());
      }
    }
    SchemaRules.check(after);
    return after;
  }

  private static void requireFree(List<Field> siblings, String name) {
    if (new Schema(siblings).indexOf(name) >= 0) {
      throw Refusals.invalid(
          "There is already a column %s; letter case does not tell names apart. Choose another name.",
          Refusals.quote(name));
    }
  }

  private static void requireMapping(TargetTable table, SchemaPath path, String verb) {
    if (table.mapping() == ColumnMapping.NONE) {
      throw Refusals.invalid(
          "The column %s cannot be %s, since the table's files know it by its name. Set %s=name first; older clients then cannot read the table.",
          path, verb, TableProperties.COLUMN_MAPPING_MODE);
    }
  }

  private static SchemaPath requireNoIdentity(SchemaPath path) {
    if (path.last().metadata().keys().contains("delta.identity.start")) {
      throw Refusals.invalid(
          "%s is an identity column, which can only be renamed, moved, commented on or dropped. Add another column.",
          path);
    }
    return path;
  }
}
