package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Converts between rows and maps from names to values. Values that do not fit are left for the
 * write to refuse.
 */
public final class MapValues {
  private MapValues() {}

  /** Returns the fields that any of some maps names, in the schema's order. */
  public static Schema named(Schema schema, List<? extends Map<?, ?>> maps) {
    Set<Object> keys = new HashSet<>();
    maps.forEach(map -> keys.addAll(map.keySet()));
    return new Schema(
        keys.stream()
            .mapToInt(key -> position(schema, key))
            .distinct()
            .sorted()
            .mapToObj(schema::field)
            .toList());
  }

  public static Row toRow(Schema schema, Map<?, ?> map) {
    @Nullable Object[] values = new Object[schema.size()];
    BitSet given = new BitSet();
    map.forEach(
        (key, value) -> {
          int position = position(schema, key);
          Field field = schema.field(position);
          if (given.get(position)) {
            throw Refusals.invalid(
                "A map has two keys for the column %s. Give it once.", field.name());
          }
          given.set(position);
          values[position] = toColumn(value, field.type(), field.name());
        });
    return Row.of(schema, values);
  }

  private static int position(Schema schema, @Nullable Object key) {
    int position = JavaNames.indexIn(schema, String.valueOf(key));
    if (position < 0) {
      throw Refusals.invalid(
          "A map has the key %s, and the columns are %s. Leave it out, or add the column.",
          Refusals.quote(key), Refusals.quote(String.join(", ", schema.names())));
    }
    return position;
  }

  private static @Nullable Object toColumn(@Nullable Object value, DataType type, String name) {
    if (value == null) {
      return null;
    } else if (value instanceof Optional<?> optional) {
      return toColumn(optional.orElse(null), type, name);
    } else if (type instanceof Schema struct) {
      return value instanceof Map<?, ?> map
          ? toRow(struct, map)
          : value instanceof Row || JavaProperty.of(value.getClass()).isEmpty()
              ? value
              : new JavaNames(struct).align(RecordMapping.of(value.getClass()).toRow(value));
    } else if (type instanceof ArrayType array
        && (value instanceof Collection || value.getClass().isArray())) {
      return (value instanceof Collection<?> items
              ? items.stream()
              : ComponentMapping.elements(value))
          .map(item -> toColumn(item, array.element(), name))
          .toList();
    } else if (type instanceof MapType map && value instanceof Map<?, ?> entries) {
      return ComponentMapping.converted(
          entries,
          key -> toColumn(key, map.key(), name),
          item -> toColumn(item, map.value(), name));
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof ZonedDateTime time) {
      return time.toInstant();
    } else if (value instanceof String text && TypeRules.isTime(type)) {
      return time(text, type, name);
    } else if (value instanceof BigDecimal || value instanceof Double) {
      return nearest((Number) value, type);
    }
    return value instanceof UUID ? value.toString() : value;
  }

  /**
   * A number in JSON has as many digits as its writer chose, and means the nearest one that the
   * column holds.
   */
  private static Object nearest(Number number, DataType type) {
    if (type == PrimitiveType.DOUBLE && Double.isFinite(number.doubleValue())) {
      return number.doubleValue();
    } else if (type == PrimitiveType.FLOAT && Float.isFinite(number.floatValue())) {
      return number.floatValue();
    }
    return number;
  }

  /** JSON has no times, so a map that was parsed from it holds them as text. */
  private static Object time(String text, DataType type, String name) {
    try {
      return type == PrimitiveType.DATE
          ? LocalDate.parse(text)
          : type == PrimitiveType.TIMESTAMP
              ? OffsetDateTime.parse(text).toInstant()
              : LocalDateTime.parse(text);
    } catch (DateTimeParseException e) {
      throw Refusals.invalid(
          "The text %s does not fit the column %s, which is of type %s. Write it in ISO 8601, with an offset only for a timestamp.",
          Refusals.quote(text), name, type);
    }
  }

  public static Map<String, @Nullable Object> toMap(Row row) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < row.schema().size(); i++) {
      map.put(row.schema().field(i).name(), plain(row.get(i)));
    }
    return map;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row row) {
      return toMap(row);
    } else if (value instanceof List<?> items) {
      return items.stream().map(MapValues::plain).toList();
    }
    return value instanceof Map<?, ?> entries
        ? ComponentMapping.converted(entries, MapValues::plain, MapValues::plain)
        : value;
  }
}
