package dev.tidelog.data;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row or struct. A value has the Java class that its type names: see {@link
 * dev.tidelog.schema.PrimitiveType}; decimals are {@code BigDecimal}, arrays {@code List}, maps
 * {@code Map} and structs {@code Row}. Rows are equal when their values are.
 */
public abstract class Row {
  /** For rows that are views of other data. */
  protected Row() {}

  /** Returns a row of these values, in the schema's order. Types are checked when it is written. */
  public static Row of(Schema schema, @Nullable Object... values) {
    if (values.length != schema.size()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "A row has "
              + values.length
              + " values for the columns "
              + schema.names()
              + ". Give one value for each.");
    }
    return new Values(schema, values.clone());
  }

  /** Returns the columns. */
  public abstract Schema schema();

  /** Returns the value at a position. */
  public abstract @Nullable Object get(int index);

  /** Returns a column's value. */
  public final @Nullable Object get(String column) {
    return get(schema().position(column));
  }

  /** Returns a column's value as a class, such as {@code row.get("at", Instant.class)}. */
  public final <T> @Nullable T get(String column, Class<T> type) {
    Object value = get(column);
    if (value != null && !type.isInstance(value)) {
      throw notA(schema().position(column), type.getSimpleName());
    }
    return type.cast(value);
  }

  /** Tells whether the value at a position is null. */
  public boolean isNull(int index) {
    return get(index) == null;
  }

  /** Returns a byte, short, integer or long that is not null. */
  public long getLong(int index) {
    Object value = get(index);
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    throw notA(index, "whole number");
  }

  /** Returns a byte, short, integer or long that is not null. */
  public final long getLong(String column) {
    return getLong(schema().position(column));
  }

  /** Returns any number that is not null. */
  public double getDouble(int index) {
    if (get(index) instanceof Number number) {
      return number.doubleValue();
    }
    throw notA(index, "number");
  }

  /** Returns any number that is not null. */
  public final double getDouble(String column) {
    return getDouble(schema().position(column));
  }

  /** Returns a string column's value. */
  public final @Nullable String getString(String column) {
    return get(column, String.class);
  }

  private TidelogException notA(int index, String wanted) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The column '"
            + schema().field(index)
            + "' holds "
            + (isNull(index) ? "null" : "a value")
            + ", which is not a "
            + wanted
            + ". Read it with get().");
  }

  /** Returns the values in a form that compares by content, also inside arrays and maps. */
  private List<@Nullable Object> content() {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < schema().size(); i++) {
      values.add(contentOf(get(i)));
    }
    return values;
  }

  private static @Nullable Object contentOf(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return new Bytes(HexFormat.of().formatHex(bytes));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Row::contentOf).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> content = new LinkedHashMap<>();
      map.forEach((key, item) -> content.put(contentOf(key), contentOf(item)));
      return content;
    }
    return value;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Row that && content().equals(that.content());
  }

  @Override
  public final int hashCode() {
    return content().hashCode();
  }

  @Override
  public final String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < schema().size(); i++) {
      text.add(schema().field(i).name() + "=" + contentOf(get(i)));
    }
    return text.toString();
  }

  private record Bytes(String hex) {
    @Override
    public String toString() {
      return "0x" + hex;
    }
  }

  private static final class Values extends Row {
    private final Schema schema;
    private final @Nullable Object[] values;

    Values(Schema schema, @Nullable Object[] values) {
      this.schema = schema;
      this.values = values;
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public @Nullable Object get(int index) {
      return values[index];
    }
  }
}
