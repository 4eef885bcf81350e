package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The column type for one Java type in a record or a bean, and the conversions to and from its
 * values.
 */
record ComponentMapping(
    DataType type,
    UnaryOperator<@Nullable Object> toColumn,
    UnaryOperator<@Nullable Object> fromColumn) {
  private static final DecimalType DECIMAL = new DecimalType(38, 18);

  @Nullable Object store(@Nullable Object value) {
    return toColumn.apply(value);
  }

  @Nullable Object load(@Nullable Object value) {
    return fromColumn.apply(value);
  }

  static ComponentMapping of(Type java, String name, List<Class<?>> enclosing) {
    ComponentMapping mapping = null;
    if (java instanceof Class<?> plain) {
      mapping = ofClass(MethodType.methodType(plain).wrap().returnType(), name, enclosing);
    } else if (java instanceof GenericArrayType array
        && array.getGenericComponentType() instanceof ParameterizedType item) {
      mapping = ofArray((Class<?>) item.getRawType(), of(item, name, enclosing), name);
    } else if (java instanceof ParameterizedType generic) {
      mapping =
          ofContainer(
              generic.getRawType(),
              Arrays.stream(generic.getActualTypeArguments())
                  .map(each -> of(each, name, enclosing))
                  .toList(),
              name);
    }
    if (mapping == null) {
      throw Refusals.invalid(
          "%s is a %s, which has no Delta type. Use a type that the Javadoc of Records lists.",
          name, java.getTypeName());
    }
    return mapping;
  }

  private static @Nullable ComponentMapping ofClass(
      Class<?> java, String name, List<Class<?>> enclosing) {
    DataType primitive = java == Variant.class ? PrimitiveType.VARIANT : TypeRules.ofClass(java);
    if (primitive != null) {
      return nullSafe(
          primitive, value -> value, value -> ValueConversions.fit(value, primitive, name));
    } else if (java == BigDecimal.class) {
      return nullSafe(
          DECIMAL,
          value -> value,
          value ->
              value instanceof BigDecimal ? value : ValueConversions.fit(value, DECIMAL, name));
    } else if (java == OffsetDateTime.class || java == ZonedDateTime.class) {
      return nullSafe(
          PrimitiveType.TIMESTAMP,
          value -> Instant.from((TemporalAccessor) value),
          value -> {
            ZonedDateTime time =
                ((Instant) ValueConversions.fit(value, PrimitiveType.TIMESTAMP, name))
                    .atZone(ZoneOffset.UTC);
            return java == ZonedDateTime.class ? time : time.toOffsetDateTime();
          });
    } else if (java.isArray()) {
      return ofArray(java.getComponentType(), of(java.getComponentType(), name, enclosing), name);
    } else if (java == UUID.class) {
      return nullSafe(PrimitiveType.STRING, Object::toString, value -> uuid(value, name));
    } else if (java.isEnum()) {
      Map<String, Object> members = new TreeMap<>();
      Arrays.stream(java.getEnumConstants())
          .forEach(member -> members.put(((Enum<?>) member).name(), member));
      return nullSafe(
          PrimitiveType.STRING,
          value -> ((Enum<?>) value).name(),
          value ->
              Optional.ofNullable(members.get(value.toString()))
                  .orElseThrow(
                      () ->
                          Refusals.invalid(
                              "%s cannot be %s, only one of %s. Add the constant, or read a String.",
                              name, Refusals.quote(value), members.keySet())));
    } else if (java.isRecord() || !JavaProperty.of(java).isEmpty()) {
      RecordMapping nested = new RecordMapping(java, enclosing);
      return nullSafe(
          nested.schema(),
          nested::toRow,
          value -> {
            Row row = ValueConversions.expect(Row.class, value, nested.schema(), name);
            return nested.fromRow(row, nested.positionsIn(row.schema()));
          });
    }
    return null;
  }

  private static @Nullable ComponentMapping ofContainer(
      Type container, List<ComponentMapping> parts, String name) {
    ComponentMapping first = parts.get(0);
    if (container.equals(Optional.class)) {
      return new ComponentMapping(
          first.type(),
          value ->
              first.store(value instanceof Optional<?> optional ? optional.orElse(null) : null),
          value -> Optional.ofNullable(first.load(value)));
    } else if (container.equals(List.class) || container.equals(Set.class)) {
      ArrayType type = ArrayType.of(first.type());
      return nullSafe(
          type,
          value -> ((Collection<?>) value).stream().map(first::store).toList(),
          value -> {
            List<?> stored = ValueConversions.expect(List.class, value, type, name);
            List<?> items = stored.stream().map(first::load).toList();
            return container.equals(Set.class) ? new LinkedHashSet<>(items) : items;
          });
    } else if (container.equals(Map.class)) {
      ComponentMapping second = parts.get(1);
      MapType type = MapType.of(first.type(), second.type());
      return nullSafe(
          type,
          value -> converted((Map<?, ?>) value, first.toColumn(), second.toColumn()),
          value ->
              converted(
                  ValueConversions.expect(Map.class, value, type, name),
                  first.fromColumn(),
                  second.fromColumn()));
    }
    return null;
  }

  private static ComponentMapping ofArray(Class<?> element, ComponentMapping items, String name) {
    ArrayType type = ArrayType.of(items.type());
    return nullSafe(
        type,
        value -> elements(value).map(items::store).toList(),
        value -> {
          List<?> stored = ValueConversions.expect(List.class, value, type, name);
          Object array = Array.newInstance(element, stored.size());
          for (int i = 0; i < stored.size(); i++) {
            if (stored.get(i) == null && element.isPrimitive()) {
              throw Refusals.invalid(
                  "%s holds a null, which an array of %s cannot. Use the boxed type.",
                  name, element);
            }
            Array.set(array, i, items.load(stored.get(i)));
          }
          return array;
        });
  }

  static Stream<@Nullable Object> elements(Object array) {
    return IntStream.range(0, Array.getLength(array)).mapToObj(i -> Array.get(array, i));
  }

  static Object converted(
      Map<?, ?> map, UnaryOperator<@Nullable Object> keys, UnaryOperator<@Nullable Object> values) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach((key, value) -> converted.put(keys.apply(key), values.apply(value)));
    return converted;
  }

  private static UUID uuid(Object value, String name) {
    try {
      return UUID.fromString(value.toString());
    } catch (IllegalArgumentException e) {
      throw Refusals.invalid(
          "%s is a UUID, which %s is not. Read a String.", name, Refusals.quote(value));
    }
  }

  private static ComponentMapping nullSafe(
      DataType type, UnaryOperator<Object> store, UnaryOperator<Object> load) {
    return new ComponentMapping(
        type,
        value -> value == null ? null : store.apply(value),
        value -> value == null ? null : load.apply(value));
  }
}
