package dev.tidelog.filter;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * A condition on rows. It follows SQL as Spark evaluates it: a comparison with null matches no row,
 * not even under {@link #not}, and NaN equals itself and sorts above every number.
 *
 * <p>A column is named in any letter case. Dots lead into structs ({@code address.city}), and
 * backticks protect a name that holds one ({@code `a.b`}). A value is a boolean, number, string,
 * byte array, {@code LocalDate}, {@code LocalDateTime} or {@code Instant}. A string is cast to the
 * column's type. A time is cut down to whole microseconds, as it is when it is written. Names and
 * values are checked when the filter is used on a table.
 *
 * <p>Filters are immutable and serializable, and {@code toString()} gives them as SQL.
 */
public sealed interface Filter extends Serializable {
  /** Matches every row. */
  static Filter all() {
    return new And(List.of());
  }

  /** Matches rows where the column equals the value. */
  static Filter eq(String column, Object value) {
    return new Comparison(column, Operator.EQUAL, value);
  }

  /** Matches rows where the column is neither null nor equal to the value. */
  static Filter ne(String column, Object value) {
    return new Comparison(column, Operator.NOT_EQUAL, value);
  }

  /** Matches rows where the column is less than the value. */
  static Filter lt(String column, Object value) {
    return new Comparison(column, Operator.LESS, value);
  }

  /** Matches rows where the column is at most the value. */
  static Filter le(String column, Object value) {
    return new Comparison(column, Operator.AT_MOST, value);
  }

  /** Matches rows where the column is greater than the value. */
  static Filter gt(String column, Object value) {
    return new Comparison(column, Operator.GREATER, value);
  }

  /** Matches rows where the column is at least the value. */
  static Filter ge(String column, Object value) {
    return new Comparison(column, Operator.AT_LEAST, value);
  }

  /** Matches rows where the column lies between two values, both included. */
  static Filter between(String column, Object low, Object high) {
    return ge(column, low).and(le(column, high));
  }

  /** Matches rows where the column equals one of the values. */
  static Filter in(String column, Object... values) {
    return new In(column, List.of(values));
  }

  /** Matches rows where the column equals one of the values. */
  static Filter in(String column, Collection<?> values) {
    return new In(column, List.copyOf(values));
  }

  /** Matches rows where the column is null. */
  static Filter isNull(String column) {
    return new IsNull(column);
  }

  /** Matches rows where the column is not null. */
  static Filter isNotNull(String column) {
    return not(isNull(column));
  }

  /** Matches rows for which a filter is false. */
  static Filter not(Filter filter) {
    return new Not(filter);
  }

  /** Matches rows for which a Spark SQL condition is true. Times without an offset are in UTC. */
  static Filter parse(String sql) {
    return new Sql(sql, ZoneOffset.UTC);
  }

  /** Like {@link #parse(String)}, with the zone that a Spark session would have. */
  static Filter parse(String sql, ZoneId zone) {
    return new Sql(sql, zone);
  }

  /** Matches rows that match both filters. */
  default Filter and(Filter other) {
    List<Filter> parts = new ArrayList<>(this instanceof And and ? and.parts() : List.of(this));
    parts.add(other);
    return new And(parts);
  }

  /** Matches rows that match either filter. */
  default Filter or(Filter other) {
    List<Filter> parts = new ArrayList<>(this instanceof Or or ? or.parts() : List.of(this));
    parts.add(other);
    return new Or(parts);
  }

  /** How a column is compared with a value. */
  enum Operator {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    private final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }
  }

  /** A column compared with a value. */
  record Comparison(String column, Operator operator, Object value) implements Filter {
    /** Refuses a null value, which would match nothing. */
    public Comparison {
      Objects.requireNonNull(value, "A comparison with null matches no row. Use Filter.isNull.");
    }

    @Override
    public String toString() {
      return SqlText.column(column) + " " + operator.symbol + " " + SqlText.literal(value);
    }
  }

  /** A column that equals one of some values. */
  record In(String column, List<Object> values) implements Filter {
    /** Copies the values. */
    public In {
      values = List.copyOf(values);
    }

    @Override
    public String toString() {
      return values.isEmpty() ? "FALSE" : SqlText.column(column) + " IN " + SqlText.list(values);
    }
  }

  /** A column that is null. */
  record IsNull(String column) implements Filter {
    @Override
    public String toString() {
      return SqlText.column(column) + " IS NULL";
    }
  }

  /** The opposite of a filter. */
  record Not(Filter filter) implements Filter {
    @Override
    public String toString() {
      return "NOT (" + filter + ")";
    }
  }

  /** Filters that all hold. */
  record And(List<Filter> parts) implements Filter {
    /** Copies the parts. */
    public And {
      parts = List.copyOf(parts);
    }

    @Override
    public String toString() {
      return parts.isEmpty() ? "TRUE" : SqlText.joined(parts, " AND ");
    }
  }

  /** Filters of which at least one holds. */
  record Or(List<Filter> parts) implements Filter {
    /** Copies the parts. */
    public Or {
      parts = List.copyOf(parts);
    }

    @Override
    public String toString() {
      return parts.isEmpty() ? "FALSE" : SqlText.joined(parts, " OR ");
    }
  }

  /** A condition in Spark SQL, and the zone in which it reads and takes apart times. */
  record Sql(String text, ZoneId zone) implements Filter {
    @Override
    public String toString() {
      return text;
    }
  }
}
