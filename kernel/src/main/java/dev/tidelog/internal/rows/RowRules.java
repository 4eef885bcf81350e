package dev.tidelog.internal.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a caller's rows into the table's: converts, fills in and checks. It belongs to one thread.
 */
public final class RowRules {
  public static final String DEFAULT = "CURRENT_DEFAULT";

  private record Filler(int position, String sql, Expression expression) {}

  private final Schema declared;
  private final Schema schema;
  private final StructFit fit;
  private final int[] partitions;
  private final List<Filler> defaults = new ArrayList<>();
  private final List<Filler> generated = new ArrayList<>();
  private final Map<Integer, IdentityColumn> identities = new TreeMap<>();
  private final List<Constraint> constraints;
  private long rowsFitted;
  private long count;

  /**
   * Binds all of the table's expressions, so that one that we cannot honour stops the write at
   * once.
   */
  public RowRules(Metadata metadata, Schema given, Clock clock) {
    this.declared = metadata.schema();
    this.schema = UnknownColumns.asVoid(declared);

    this.fit = new StructFit(schema, "");
    this.partitions = metadata.partitionColumns().stream().mapToInt(schema::position).toArray();
    this.constraints = Constraint.allOf(metadata);
    fit.match(given);
    for (int i = 0; i < schema.size(); i++) {
      Field field = schema.field(i);
      int position = i;
      IdentityColumn.of(field).ifPresent(identity -> identities.put(position, identity));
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

  /** Refuses a default whose value does not fit its column. */
  public static void requireUsableDefault(Field field) {
    var rules =
        new RowRules(
            Metadata.of("", Schema.of(field), List.of(), Map.of(), 0),
            Schema.of(),
            Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    rules.defaults.forEach(filler -> rules.evaluate(filler, Row.of(Schema.of())));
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

  /** Returns what a column holds when it is given no value: its default, or null. */
  public static Expression defaultOf(Field field, Clock clock) {
    return field
        .metadata()
        .text(DEFAULT)
        .map(sql -> fallback(field, sql, clock))
        .orElseGet(() -> new Expression.Constant(null, field.type()));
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

  /** Returns the table's schema with how far its identity columns have counted. */
  public Schema advancedSchema() {
    List<Field> fields = new ArrayList<>(declared.fields());
    identities.forEach((position, identity) -> fields.set(position, identity.advanced()));
    return identities.isEmpty() ? declared : new Schema(fields);
  }

  /** Returns the number of rows that have passed. */
  public long count() {
    return count;
  }

  /** Returns the rows as the table's batches. It reads and checks each when it is asked for it. */
  public Iterator<ColumnBatch> apply(Rows rows) {
    if (ColumnBatches.behind(rows).isPresent()) {
      return Iterators.map(Batching.of(rows), batch -> numbered(batch, this::fitted));
    }
    return Iterators.map(
        Batching.of(schema, Iterators.map(rows.iterator(), this::fitted)),
        batch -> numbered(batch, fitted -> completed(fitted.size(), vectors(fitted))));
  }

  /** Completes and checks new rows, given a vector for each of the table's columns. */
  public ColumnBatch inserted(int size, Vector[] values) {
    return completed(size, fit.vectors(schema, size, i -> values[i]));
  }

  /** Does the same for the new values of rows that exist, which keep their identity numbers. */
  public ColumnBatch updated(int size, Vector[] values) {
    return checked(size, fit.vectors(schema, size, i -> values[i]));
  }

  private Vector[] vectors(ColumnBatch batch) {
    return IntStream.range(0, schema.size())
        .mapToObj(i -> Vector.of(batch, i))
        .toArray(Vector[]::new);
  }

  private Row fitted(Row given) {
    rowsFitted++;
    try {
      @Nullable Object[] values = fit.values(given);
      for (Filler filler : defaults) {
        if (fit.wasAbsent(filler.position())) {
          values[filler.position()] = evaluate(filler, given);
        }
      }
      return Row.of(schema, values);
    } catch (TidelogException e) {
      throw refusal(rowsFitted, e);
    }
  }

  private ColumnBatch fitted(ColumnBatch given) {
    Vector[] columns = fit.vectors(given.schema(), given.size(), i -> Vector.of(given, i));
    for (Filler filler : defaults) {
      columns[filler.position()] =
          Vector.constant(
              schema.field(filler.position()).type(), evaluate(filler, given.row(0)), given.size());
    }
    return completed(given.size(), columns);
  }

  /**
   * Runs a step on a batch. If that fails, it runs it on each row alone, to name the first bad one.
   */
  private ColumnBatch numbered(ColumnBatch batch, UnaryOperator<ColumnBatch> step) {
    try {
      ColumnBatch done = step.apply(batch);
      count += done.size();
      return done;
    } catch (TidelogException failure) {
      for (int row = 0; row < batch.size(); row++) {
        try {
          var unused = step.apply(batch.select(row));
        } catch (TidelogException e) {
          throw refusal(count + row + 1, e);
        }
      }
      throw failure;
    }
  }

  private static TidelogException refusal(long row, TidelogException cause) {
    return new TidelogException(
        cause.code(),
        "Row " + row + " is refused, so nothing was written. " + cause.getMessage(),
        cause);
  }

  /** Fills in the identity and generated columns, and checks the table's rules. */
  private ColumnBatch completed(int size, Vector[] columns) {
    identities.forEach(
        (position, identity) -> columns[position] = identity.fill(columns[position]));
    return checked(size, columns);
  }

  private ColumnBatch checked(int size, Vector[] columns) {
    asPartitionValues(columns);
    if (!generated.isEmpty()) {
      ColumnBatch given = ColumnBatch.of(schema, size, columns);
      generated.forEach(filler -> columns[filler.position()] = generate(filler, given));
      asPartitionValues(columns);
    }
    fit.requireNotNull(columns, row -> true);
    ColumnBatch batch = ColumnBatch.of(schema, size, columns);
    for (Constraint constraint : constraints) {
      Optional<String> breach = constraint.breach(batch);
      if (breach.isPresent()) {
        throw Refusals.invalid("The constraint %s. Correct the row.", breach.get());
      }
    }
    return batch;
  }

  private @Nullable Object evaluate(Filler filler, Row row) {
    Object value = filler.expression().evaluate(row);
    return value == null ? null : fit.at(filler.position()).apply(value);
  }

  private Vector generate(Filler filler, ColumnBatch batch) {
    Field field = schema.field(filler.position());
    boolean ordered = TypeRules.isOrdered(field.type());
    VectorBuilder values = VectorBuilder.of(field.type(), batch.size());
    for (int i = 0; i < batch.size(); i++) {
      Row row = batch.row(i);
      Object computed = evaluate(filler, row);
      Object given = row.get(filler.position());
      if (given != null
          && (computed == null
              || (ordered ? ValueOrder.compare(given, computed) != 0 : !given.equals(computed)))) {
        throw Refusals.invalid(
            "The column %s is generated as %s, which gives %s and not %s. Leave the column out.",
            field.name(), filler.sql(), Refusals.quote(computed), Refusals.quote(given));
      }
      values.add(computed);
    }
    return values.build();
  }

  /**
   * Makes partition values what they will be when read from the log, where empty text means null.
   */
  private void asPartitionValues(Vector[] columns) {
    for (int position : partitions) {
      if (columns[position] instanceof BytesVector values
          && !(values.type() instanceof DecimalType)) {
        boolean[] nulls = new boolean[values.size()];
        for (int i = 0; i < nulls.length; i++) {
          nulls[i] = values.length(i) == 0;
          if (!nulls[i] && !values.repeatsPrevious(i)) {
            requireText(values.copy(i), position);
          }
        }
        columns[position] = values.withNulls(nulls);
      }
    }
  }

  private void requireText(byte[] bytes, int position) {
    if (!Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes)) {
      throw Refusals.invalid(
          "The bytes %s are not UTF-8, so the log cannot hold them for the partition column %s. Partition by another column.",
          Refusals.quote(bytes), schema.field(position).name());
    }
  }
}
