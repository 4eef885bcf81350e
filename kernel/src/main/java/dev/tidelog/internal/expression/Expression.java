package dev.tidelog.internal.expression;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression whose columns and types are known. Null is SQL's unknown. */
public sealed interface Expression {
  DataType type();

  /** Returns the value for a row of the schema that this was bound to. */
  @Nullable Object evaluate(Row row);

  /** Returns the value for each row of a batch. A column is handed on as it is. */
  default Vector valuesIn(ColumnBatch batch) {
    if (this instanceof Column column) {
      return column.in(batch);
    } else if (this instanceof Constant constant) {
      return Vector.constant(type(), constant.value(), batch.size());
    }
    VectorBuilder values = VectorBuilder.of(type(), batch.size());
    for (int row = 0; row < batch.size(); row++) {
      values.add(evaluate(batch.row(row)));
    }
    return values.build();
  }

  /** Clears those of a batch's rows for which this is false or unknown. */
  default void keepTrue(ColumnBatch batch, BitSet rows) {
    BatchEvaluation.keep(true, this, batch, rows);
  }

  /** Returns the rows of a batch for which this is false or unknown. */
  default BitSet rowsNotTrue(ColumnBatch batch) {
    BitSet rows = new BitSet();
    rows.set(0, batch.size());
    keepTrue(batch, rows);
    rows.flip(0, batch.size());
    return rows;
  }

  default List<Expression> operands() {
    return List.of();
  }

  /** Returns every column that the expression reads. */
  default Stream<Column> columns() {
    return operands().stream().flatMap(Expression::columns);
  }

  /** Binds SQL to a schema as a Spark session in UTC would. */
  static Expression parse(String sql, Schema schema) {
    return new Binder(schema, ZoneOffset.UTC).bind(sql);
  }

  /** Does the same for SQL that a table stores, where a column's name may be in double quotes. */
  static Expression parseStored(String sql, Schema schema) {
    return new Binder(schema, ZoneOffset.UTC).bindStored(sql);
  }

  /** Returns this expression converted to a type. */
  default Expression castTo(DataType target) {
    return Casts.cast(this, target, ZoneOffset.UTC);
  }

  /** A column or a field inside one, with the position of each step of its path. */
  record Column(List<Field> path, List<Integer> positions) implements Expression {
    @Override
    public DataType type() {
      return field().type();
    }

    /** Returns the top-level column at a position. */
    public static Column of(Schema schema, int position) {
      return new Column(List.of(schema.field(position)), List.of(position));
    }

    /** Returns a field of this column, which is a struct. */
    Column member(int position) {
      return new Column(
          Stream.concat(path.stream(), Stream.of(((Schema) type()).field(position))).toList(),
          Stream.concat(positions.stream(), Stream.of(position)).toList());
    }

    Vector in(ColumnBatch batch) {
      Vector values = Vector.of(batch, positions.get(0));
      for (int i = 1; i < positions.size(); i++) {
        values = values.member(positions.get(i));
      }
      return values;
    }

    public Field field() {
      return path.get(path.size() - 1);
    }

    @Override
    public @Nullable Object evaluate(Row row) {
      Object value = row.get(positions.get(0));
      for (int i = 1; i < positions.size() && value != null; i++) {
        value = ((Row) value).get(positions.get(i));
      }
      return value;
    }

    @Override
    public Stream<Column> columns() {
      return Stream.of(this);
    }
  }

  /**
   * The same value for every row.
   *
   * @param literal whether the SQL spells it out, as opposed to computing it
   */
  record Constant(@Nullable Object value, DataType type, boolean literal) implements Expression {
    public Constant(@Nullable Object value, DataType type) {
      this(value, type, false);
    }

    @Override
    public @Nullable Object evaluate(Row row) {
      return value;
    }
  }

  /** A function of its operands. */
  record Call(DataType type, List<Expression> operands, Function<Row, @Nullable Object> body)
      implements Expression {
    @Override
    public @Nullable Object evaluate(Row row) {
      try {
        return body.apply(row);
      } catch (ArithmeticException | DateTimeException e) {
        throw Refusals.invalid(
            "An expression cannot give its %s for the operands %s: %s. Guard it, or cast to a wider type.",
            type,
            Refusals.quote(operands.stream().map(each -> describe(each, row)).toList()),
            e.getMessage());
      }
    }

    private static String describe(Expression operand, Row row) {
      return (operand instanceof Column column ? column.field().name() + "=" : "")
          + operand.evaluate(row);
    }
  }

  /** An expression that is true, false or unknown, in a form that data skipping understands. */
  sealed interface Condition extends Expression {
    @Override
    default DataType type() {
      return PrimitiveType.BOOLEAN;
    }
  }

  /** Two values compared. A constant is on the right. */
  record Comparison(Filter.Operator operator, Expression left, Expression right)
      implements Condition {
    @Override
    public @Nullable Object evaluate(Row row) {
      Object a = left.evaluate(row);
      Object b = a == null ? null : right.evaluate(row);
      if (a == null || b == null) {
        return null;
      }
      return holds(ValueOrder.compare(a, b));
    }

    boolean holds(int order) {
      return switch (operator) {
        case EQUAL -> order == 0;
        case NOT_EQUAL -> order != 0;
        case LESS -> order < 0;
        case AT_MOST -> order <= 0;
        case GREATER -> order > 0;
        case AT_LEAST -> order >= 0;
      };
    }

    @Override
    public List<Expression> operands() {
      return List.of(left, right);
    }
  }

  /** A value looked up among sorted constants. */
  record In(Expression subject, List<Object> sorted) implements Condition {
    @Override
    public @Nullable Object evaluate(Row row) {
      Object value = subject.evaluate(row);
      return value == null
          ? null
          : Collections.binarySearch(sorted, value, ValueOrder::compare) >= 0;
    }

    @Override
    public List<Expression> operands() {
      return List.of(subject);
    }
  }

  /** SQL's IS NULL. */
  record IsNull(Expression subject) implements Condition {
    @Override
    public Object evaluate(Row row) {
      return subject.evaluate(row) == null;
    }

    @Override
    public List<Expression> operands() {
      return List.of(subject);
    }
  }

  /** SQL's NOT. */
  record Not(Expression operand) implements Condition {
    @Override
    public @Nullable Object evaluate(Row row) {
      return operand.evaluate(row) instanceof Boolean value ? !value : null;
    }

    @Override
    public List<Expression> operands() {
      return List.of(operand);
    }
  }

  /** AND or OR: one operand with the decisive value settles it. */
  record Junction(boolean decisive, List<Expression> operands) implements Condition {
    public static Junction and(List<Expression> operands) {
      return new Junction(false, operands);
    }

    public static Junction or(List<Expression> operands) {
      return new Junction(true, operands);
    }

    @Override
    public @Nullable Object evaluate(Row row) {
      boolean unknown = false;
      for (Expression operand : operands) {
        if (!(operand.evaluate(row) instanceof Boolean value)) {
          unknown = true;
        } else if (value == decisive) {
          return decisive;
        }
      }
      return unknown ? null : !decisive;
    }
  }
}
