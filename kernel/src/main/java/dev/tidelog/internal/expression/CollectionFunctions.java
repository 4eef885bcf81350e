package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.STRING;

import dev.tidelog.data.Row;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that look into arrays and maps, or make new ones from them. */
final class CollectionFunctions {
  private CollectionFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    DataType first = call.arguments().isEmpty() ? PrimitiveType.VOID : call.get(0).type();
    return Optional.ofNullable(
        first instanceof ArrayType array
            ? ofArray(call, array)
            : first instanceof MapType map
                ? ofMap(call, map)
                : first instanceof Schema struct && call.name().equals("[]")
                    ? member(call, struct)
                    : null);
  }

  private static @Nullable Expression ofArray(Invocation call, ArrayType array) {
    return switch (call.name()) {
      case "[]", "get", "element_at", "try_element_at" -> element(call, array);
      case "array_contains" ->
          withElement(
              call,
              type -> BOOLEAN,
              (list, value) ->
                  indexOf(list, value) >= 0
                      ? Boolean.TRUE
                      : list.stream().anyMatch(Objects::isNull) ? null : Boolean.FALSE);
      case "array_position" ->
          withElement(call, type -> PrimitiveType.LONG, (list, value) -> indexOf(list, value) + 1L);
      case "array_remove" ->
          withElement(
              call,
              type -> type,
              (list, value) ->
                  list.stream().filter(each -> NestedFunctions.compare(each, value) != 0).toList());
      case "array_append" -> extended(call, List::size);
      case "array_prepend" -> extended(call, list -> 0);
      case "concat", "||" ->
          Invocation.strict(
              call.commonType(),
              call.allAs(call.commonType()),
              values -> elements(values).toList());
      case "array_distinct" -> distinct(call.arity(1, 1), CollectionFunctions::elements);
      case "array_union" -> distinct(call.arity(2, 2), CollectionFunctions::elements);
      case "array_intersect" ->
          distinct(
              call.arity(2, 2),
              values -> list(values[0]).stream().filter(setOf(values[1])::contains));
      case "array_except" ->
          distinct(
              call.arity(2, 2),
              values -> list(values[0]).stream().filter(Predicate.not(setOf(values[1])::contains)));
      case "array_min" -> extreme(call, array, NestedFunctions::compare);
      case "array_max" -> extreme(call, array, (a, b) -> NestedFunctions.compare(b, a));
      case "sort_array" ->
          call.withDefaults(2, true)
              .returning(
                  ordered(call, array),
                  List.of(array, BOOLEAN),
                  values ->
                      list(values[0]).stream()
                          .sorted(
                              (a, b) ->
                                  (Boolean) values[1]
                                      ? NestedFunctions.compare(a, b)
                                      : NestedFunctions.compare(b, a))
                          .toList());
      case "reverse" ->
          call.returning(
              array,
              List.of(array),
              values -> {
                List<?> copy = new ArrayList<>(list(values[0]));
                Collections.reverse(copy);
                return copy;
              });
      case "array_join" ->
          call.returning(
              STRING,
              List.of(ArrayType.of(STRING), STRING),
              values ->
                  list(values[0]).stream()
                      .filter(Objects::nonNull)
                      .map(String::valueOf)
                      .collect(Collectors.joining((String) values[1])));
      default -> null;
    };
  }

  private static @Nullable Expression ofMap(Invocation call, MapType map) {
    return switch (call.name()) {
      case "[]", "element_at", "try_element_at" ->
          withKey(call, map, map.value(), entry -> entry.map(Map.Entry::getValue).orElse(null));
      case "map_contains_key" -> withKey(call, map, BOOLEAN, Optional::isPresent);
      case "map_keys" ->
          call.returning(
              ArrayType.of(map.key()),
              List.of(map),
              values -> new ArrayList<>(((Map<?, ?>) values[0]).keySet()));
      case "map_values" ->
          call.returning(
              ArrayType.of(map.value()),
              List.of(map),
              values -> new ArrayList<>(((Map<?, ?>) values[0]).values()));
      case "map_concat" ->
          Invocation.strict(
              call.commonType(),
              call.allAs(call.commonType()),
              values -> {
                Map<Object, @Nullable Object> all = new LinkedHashMap<>();
                for (Object each : values) {
                  ((Map<?, ?>) each).forEach((key, value) -> NestedFunctions.put(all, key, value));
                }
                return all;
              });
      default -> null;
    };
  }

  private static Expression member(Invocation call, Schema struct) {
    int position = struct.position(call.constant(1, String.class));
    if (TypeRules.isCollated(struct.field(position))) {
      throw Refusals.unsupported("the collation of the field " + struct.field(position).name());
    }
    return Invocation.strict(
        struct.field(position).type(),
        List.of(call.get(0)),
        values -> ((Row) values[0]).get(position));
  }

  /** A subscript and {@code get} count from 0, and the other two from 1, or from -1 backwards. */
  private static Expression element(Invocation call, ArrayType array) {
    boolean fromOne = call.name().endsWith("element_at");
    boolean lenient = call.name().equals("get") || call.name().startsWith("try");
    if (!TypeRules.isWhole(call.arity(2, 2).get(1).type())) {
      throw Refusals.unsupported("an index of an array that is a " + call.get(1).type());
    }
    return call.returning(
        array.element(),
        List.of(array, INTEGER),
        values -> {
          List<?> list = list(values[0]);
          int given = (Integer) values[1];
          int index = !fromOne ? given : given < 0 ? list.size() + given : given - 1;
          if (index >= 0 && index < list.size()) {
            return list.get(index);
          } else if (lenient && !(fromOne && given == 0)) {
            return null;
          }
          throw Refusals.invalid(
              "An array of %s elements has no index %s. Test its size first, or use get or try_element_at.",
              list.size(), given);
        });
  }

  private static Expression withKey(
      Invocation call,
      MapType map,
      DataType result,
      Function<Optional<Map.Entry<?, ?>>, @Nullable Object> body) {
    DataType key = ordered(call, TypeRules.common(map.key(), call.arity(2, 2).get(1).type()));
    return call.returning(
        result,
        List.of(MapType.of(key, map.value()), key),
        values ->
            body.apply(
                ((Map<?, ?>) values[0])
                    .entrySet().stream()
                        .filter(entry -> NestedFunctions.compare(entry.getKey(), values[1]) == 0)
                        .<Map.Entry<?, ?>>map(entry -> entry)
                        .findFirst()));
  }

  /**
   * Returns the type of array that can hold both the first argument's elements and the second
   * argument.
   */
  private static ArrayType holding(Invocation call) {
    return ArrayType.of(
        TypeRules.common(
            ((ArrayType) call.arity(2, 2).get(0).type()).element(), call.get(1).type()));
  }

  private static Expression withElement(
      Invocation call,
      Function<ArrayType, DataType> result,
      BiFunction<List<?>, Object, @Nullable Object> body) {
    ArrayType array = ordered(call, holding(call));
    return call.returning(
        result.apply(array),
        List.of(array, array.element()),
        values -> body.apply(list(values[0]), values[1]));
  }

  /** Puts one more element in an array. It may be null. */
  private static Expression extended(Invocation call, Function<List<?>, Integer> place) {
    ArrayType type = holding(call);
    Expression array = Casts.cast(call.get(0), type, call.zone());
    Expression element = Casts.cast(call.get(1), type.element(), call.zone());
    return new Expression.Call(
        type,
        List.of(array, element),
        row -> {
          if (!(array.evaluate(row) instanceof List<?> list)) {
            return null;
          }
          List<@Nullable Object> longer = new ArrayList<>(list);
          longer.add(place.apply(list), element.evaluate(row));
          return longer;
        });
  }

  private static Expression distinct(Invocation call, Function<Object[], Stream<?>> elements) {
    DataType type = ordered(call, call.commonType());
    return Invocation.strict(
        type,
        call.allAs(type),
        values -> elements.apply(values).filter(setOf(List.of())::add).toList());
  }

  private static Expression extreme(Invocation call, ArrayType array, Comparator<Object> order) {
    return call.returning(
        array.element(),
        List.of(ordered(call, array)),
        values -> list(values[0]).stream().filter(Objects::nonNull).min(order).orElse(null));
  }

  private static <T extends DataType> T ordered(Invocation call, T type) {
    if (!NestedFunctions.areComparable(type, type)) {
      throw Refusals.unsupported(call.name() + " of " + type);
    }
    return type;
  }

  private static int indexOf(List<?> list, Object value) {
    return IntStream.range(0, list.size())
        .filter(i -> NestedFunctions.compare(list.get(i), value) == 0)
        .findFirst()
        .orElse(-1);
  }

  private static Set<@Nullable Object> setOf(Object array) {
    Set<@Nullable Object> set = new TreeSet<>(NestedFunctions::compare);
    set.addAll(list(array));
    return set;
  }

  private static Stream<?> elements(Object[] arrays) {
    return Arrays.stream(arrays).flatMap(array -> list(array).stream());
  }

  private static List<?> list(Object array) {
    return (List<?>) array;
  }
}
