package dev.tidelog.internal.expression;

import dev.tidelog.data.Row;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that make structs, arrays and maps, and the order of the first two. */
final class NestedFunctions {
  private NestedFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "named_struct" -> namedStruct(call.arity(2, Integer.MAX_VALUE));
          case "array" -> array(call);
          case "map" -> map(call);
          default -> null;
        });
  }

  /** Returns a struct that is never null, with one member for each field of its type. */
  static Expression struct(Schema type, List<Expression> members) {
    return new Expression.Call(
        type,
        members,
        row -> {
          @Nullable Object[] values = new Object[members.size()];
          Arrays.setAll(values, i -> members.get(i).evaluate(row));
          return Row.of(type, values);
        });
  }

  private static Expression namedStruct(Invocation call) {
    List<Expression> members = everyOther(call, 1).arguments();
    return struct(
        new Schema(
            IntStream.range(0, members.size())
                .mapToObj(i -> Field.of(call.constant(2 * i, String.class), members.get(i).type()))
                .toList()),
        members);
  }

  private static Expression array(Invocation call) {
    List<Expression> elements = call.allAs(call.commonType());
    return new Expression.Call(
        ArrayType.of(call.commonType()),
        elements,
        row -> {
          List<@Nullable Object> values = new ArrayList<>();
          elements.forEach(element -> values.add(element.evaluate(row)));
          return values;
        });
  }

  private static Expression map(Invocation call) {
    Invocation names = everyOther(call, 0);
    Invocation items = everyOther(call, 1);
    List<Expression> keys = names.allAs(names.commonType());
    List<Expression> values = items.allAs(items.commonType());
    return new Expression.Call(
        MapType.of(names.commonType(), items.commonType()),
        call.arguments(),
        row -> {
          Map<Object, @Nullable Object> map = new LinkedHashMap<>();
          for (int i = 0; i < keys.size(); i++) {
            put(map, keys.get(i).evaluate(row), values.get(i).evaluate(row));
          }
          return map;
        });
  }

  static void put(Map<Object, @Nullable Object> map, @Nullable Object key, @Nullable Object value) {
    if (key == null || map.containsKey(key)) {
      throw Refusals.invalid(
          "A map cannot have %s. Give each key once, and none that is null.",
          key == null ? "a null key" : "the key " + Refusals.quote(key) + " twice");
    }
    map.put(key, value);
  }

  private static Invocation everyOther(Invocation call, int first) {
    if (call.arguments().size() % 2 != 0) {
      throw Refusals.invalid(
          "%s takes pairs of arguments. Give a value after each name or key.", call.name());
    }
    return new Invocation(
        call.name(),
        IntStream.range(0, call.arguments().size() / 2)
            .mapToObj(i -> call.get(2 * i + first))
            .toList(),
        call.zone());
  }

  /**
   * Tells whether two structs or two arrays can be compared. Structs go by position, and maps have
   * no order.
   */
  static boolean areComparable(DataType a, DataType b) {
    if (a instanceof Schema x && b instanceof Schema y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size())
              .allMatch(
                  i ->
                      !TypeRules.isCollated(x.field(i))
                          && !TypeRules.isCollated(y.field(i))
                          && areComparable(x.field(i).type(), y.field(i).type()));
    } else if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return areComparable(x.element(), y.element());
    }
    return (TypeRules.isOrdered(a) && a.equals(b))
        || (TypeRules.isWhole(a) && TypeRules.isWhole(b));
  }

  /** Compares member by member. Inside a struct or an array, null equals null and comes first. */
  static int compare(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    if (!(a instanceof Row || a instanceof List)) {
      return ValueOrder.compare(a, b);
    }
    return Arrays.compare(members(a), members(b), NestedFunctions::compare);
  }

  private static @Nullable Object[] members(Object value) {
    return value instanceof Row row
        ? IntStream.range(0, row.schema().size()).mapToObj(row::get).toArray()
        : ((List<?>) value).toArray();
  }
}
