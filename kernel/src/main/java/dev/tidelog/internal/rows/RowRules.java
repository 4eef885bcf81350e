package dev.tidelog.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns a caller's rows into the table's: converts, fills in and checks. It belongs to one thread.
 */
public final class RowRules {
  private static final String DEFAULT = "CURRENT_DEFAULT";

  private record Filler(int position, String sql, Expression expression) {}

  private final Schema schema;
  private final StructFit fit;
  private final int[] partitions;
  private final List<Filler> defaults = new ArrayList<>();
  private final List<Filler> generated = new ArrayList<>();
  private final List<Constraint> constraints;
  private long count;

  /**
   * Binds all of the table's expressions, so that one that we cannot honour stops the write at
   * once.
   */
  public RowRules(Metadata metadata, Schema given, Clock clock) {
    this.schema = metadata.schema();
    if (TableFeature.IDENTITY_COLUMNS.isUsedBy(metadata)) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "Tidelog cannot add rows to a table that uses the table feature identityColumns. Write them with Spark.");
    }
    this.fit = new StructFit(schema, "");
    this.partitions = metadata.partitionColumns().stream().mapToInt(schema::position).toArray();
    this.constraints = Constraint.allOf(metadata);
    fit.match(given);
    for (int i = 0; i < schema.size(); i++) {
      Field field = schema.field(i);
      Optional<String> generation = field.metadata().text(TimePartition.GENERATION_EXPRESSION);
      Optional<String> fallback = field.metadata().text(DEFAULT);
      if (generation.isPresent()) {
        generated.add(new Filler(i, generation.get(), generation(field, generation.get())));
      } else if (fallback.isPresent() && fit.wasAbsent(i)) {
        defaults.add(new Filler(i, fallback.get(), fallback(field, fallback.get(), clock)));
      }
    }
  }

  /** Refuses a definition whose expressions would fail every later write. */
  public static void requireEnforceable(Metadata metadata, Clock clock) {
    var unused = new RowRules(metadata, Schema.of(), clock);
  }

  private Expression generation(Field field, String sql) {
    Expression expression =
        Constraint.parse("generation expression of " + field.name(), sql, schema);
    if (expression
        .columns()
        .anyMatch(
            column ->
                column
                    .path()
                    .get(0)
                    .metadata()
                    .keys()
                    .contains(TimePartition.GENERATION_EXPRESSION))) {
      throw Refusals.invalid(
          "The generated column %s reads a generated column. Use only plain columns in %s.",
          field.name(), Refusals.quote(sql));
    }
    return expression.castTo(field.type());
  }

  private static Expression fallback(Field field, String sql, Clock clock) {
    Instant now = clock.instant();
    Expression expression;
    if (sql.strip().matches("(?i)current_timestamp(\\(\\))?|now\\(\\)")) {
      expression = new Expression.Constant(now, PrimitiveType.TIMESTAMP);
    } else if (sql.strip().matches("(?i)current_date(\\(\\))?")) {
      expression =
          new Expression.Constant(LocalDate.ofInstant(now, ZoneOffset.UTC), PrimitiveType.DATE);
    } else {
      expression = Constraint.parse("default of " + field.name(), sql, Schema.of());
    }
    return expression.castTo(field.type());
  }

  /** Returns the rows that have been applied. */
  public long count() {
    return count;
  }

  public @Nullable Object[] apply(Row given) {
    count++;
    try {
      @Nullable Object[] values = fit.values(given);
      Row row = new ArrayRow(schema, values);
      for (Filler filler : defaults) {
        if (fit.wasAbsent(filler.position())) {
          values[filler.position()] = evaluate(filler, row);
        }
      }
      for (int position : partitions) {
        values[position] = asPartitionValue(position, values[position]);
      }
      for (Filler filler : generated) {
        values[filler.position()] = generate(filler, row);
      }
      fit.requireNotNull(values);
      for (Constraint constraint : constraints) {
        if (!constraint.holds(row)) {
          throw Refusals.invalid("The constraint %s. Correct the row.", constraint.breach(row));
        }
      }
      return values;
    } catch (TidelogException e) {
      throw new TidelogException(
          e.code(), "Row " + count + " is refused, so nothing was written. " + e.getMessage(), e);
    }
  }

  private @Nullable Object evaluate(Filler filler, Row row) {
    Object value = filler.expression().evaluate(row);
    return value == null ? null : fit.at(filler.position()).apply(value);
  }

  private @Nullable Object generate(Filler filler, Row row) {
    Object computed = evaluate(filler, row);
    Object given = row.get(filler.position());
    boolean ordered = TypeRules.isOrdered(filler.expression().type());
    if (given != null
        && (computed == null
            || (ordered ? ValueOrder.compare(given, computed) != 0 : !given.equals(computed)))) {
      throw Refusals.invalid(
          "The column %s is generated as %s, which gives %s and not %s. Leave the column out.",
          schema.field(filler.position()).name(),
          filler.sql(),
          Refusals.quote(computed),
          Refusals.quote(given));
    }
    for (int position : partitions) {
      if (position == filler.position()) {
        return asPartitionValue(position, computed);
      }
    }
    return computed;
  }

  /** Returns a value as it will be read back from the log, where empty text means null. */
  private @Nullable Object asPartitionValue(int position, @Nullable Object value) {
    if (value instanceof byte[] bytes) {
      if (!Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes)) {
        throw Refusals.invalid(
            "The bytes %s are not UTF-8, so the log cannot hold them for the partition column %s. Partition by another column.",
            Refusals.quote(bytes), schema.field(position).name());
      }
      return bytes.length == 0 ? null : value;
    }
    return "".equals(value) ? null : value;
  }
}
