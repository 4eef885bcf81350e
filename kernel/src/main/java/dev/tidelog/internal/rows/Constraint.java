package dev.tidelog.internal.rows;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.json.Json;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** A CHECK constraint or a column invariant. Delta rejects a row for which it is false or null. */
public record Constraint(String name, String sql, Expression condition) {
  private static final String INVARIANTS = "delta.invariants";

  public static List<Constraint> allOf(Metadata metadata) {
    List<Constraint> all = new ArrayList<>();
    Schema schema = metadata.schema();
    metadata
        .configuration()
        .forEach(
            (key, sql) -> {
              if (isConstraint(key)) {
                all.add(bind(key, sql, schema));
              }
            });
    for (Field field : SchemaFields.allFields(schema)) {
      field
          .metadata()
          .text(INVARIANTS)
          .ifPresent(
              json ->
                  all.add(bind("invariant of " + field.name(), invariant(field, json), schema)));
    }
    return all;
  }

  public static boolean isConstraint(String key) {
    return key.toLowerCase(Locale.ROOT).startsWith(TableProperties.CONSTRAINT_PREFIX);
  }

  public static Constraint bind(String name, String sql, Schema schema) {
    Expression condition = parse("constraint " + name, sql, schema);
    if (condition.type() != PrimitiveType.BOOLEAN) {
      throw Refusals.invalid(
          "The constraint %s (%s) is a %s. Write a condition.", name, sql, condition.type());
    }
    return new Constraint(name, sql, condition);
  }

  /** Binds an expression of the table's, and names its owner in any refusal. */
  static Expression parse(String owner, String sql, Schema schema) {
    try {
      return Expression.parseStored(sql, schema);
    } catch (TidelogException e) {
      throw new TidelogException(
          e.code(),
          "The " + owner + ", " + Refusals.quote(sql) + ", cannot be applied. " + e.getMessage(),
          e);
    }
  }

  private static String invariant(Field field, String json) {
    try {
      String sql = Json.parseObject(json).object("expression").text("expression");
      if (sql == null) {
        throw new IOException("it holds no expression");
      }
      return sql;
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The %s of the column %s cannot be read: %s. Correct the schema."
              .formatted(INVARIANTS, field.name(), Json.reason(e)),
          e);
    }
  }

  /** Names the constraint and the values of the first row that breaks it, if one does. */
  public Optional<String> breach(ColumnBatch batch) {
    int first = condition.rowsNotTrue(batch).nextSetBit(0);
    return first < 0 ? Optional.empty() : Optional.of(breach(batch.row(first)));
  }

  private String breach(Row row) {
    return name
        + " ("
        + sql
        + ") does not hold for "
        + condition
            .columns()
            .distinct()
            .map(column -> column.field().name() + " = " + Refusals.quote(column.evaluate(row)))
            .collect(Collectors.joining(", ", "{", "}"));
  }
}
