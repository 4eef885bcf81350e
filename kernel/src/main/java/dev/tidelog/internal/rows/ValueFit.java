package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a value the Java class of its column's type, or refuses it. No number is ever rounded. */
@FunctionalInterface
public interface ValueFit {
  Object apply(Object value);

  /** Returns the fit for a field; {@code name} is its whole path, for messages. */
  static ValueFit of(Field field, String name) {
    Optional<String> declared = TypeRules.declared(field);
    if (declared.isEmpty()) {
      return of(field.type(), name);
    }
    TypeRules.DeclaredLength length =
        TypeRules.declaredLength(declared.get())
            .orElseThrow(
                () ->
                    new TidelogException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        "Tidelog cannot enforce the lengths in %s of the column %s. Write it with Spark."
                            .formatted(declared.get(), name)));
    ValueFit text = of(field.type(), name);
    return value -> ValueConversions.sized((String) text.apply(value), length, name);
  }

  private static ValueFit of(DataType type, String name) {
    if (type instanceof Schema struct) {
      StructFit fit = new StructFit(struct, name + ".");
      return value -> {
        @Nullable Object[] values =
            fit.values(ValueConversions.expect(Row.class, value, type, name));
        fit.requireNotNull(values);
        return Row.of(struct, values);
      };
    } else if (type instanceof ArrayType array) {
      ValueFit element = of(array.element(), name + ".element");
      return value -> {
        List<@Nullable Object> items = new ArrayList<>();
        Collection<?> given = ValueConversions.expect(Collection.class, value, type, name);
        given.forEach(item -> items.add(element.member(item, array.containsNull(), name)));
        return items;
      };
    } else if (type instanceof MapType map) {
      ValueFit key = of(map.key(), name + ".key");
      ValueFit item = of(map.value(), name + ".value");
      return value -> {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        Map<?, ?> given = ValueConversions.expect(Map.class, value, type, name);
        given.forEach(
            (k, v) ->
                entries.put(
                    key.member(k, false, name), item.member(v, map.valueContainsNull(), name)));
        if (entries.size() < given.size()) {
          throw Refusals.invalid(
              "A map in the column %s has keys that are equal as %s. Give each key once.",
              name, map.key());
        }
        return entries;
      };
    }
    Class<?> ready = ValueConversions.readyClass(type);
    return value -> value.getClass() == ready ? value : ValueConversions.fit(value, type, name);
  }

  private @Nullable Object member(@Nullable Object value, boolean nullable, String name) {
    if (value == null && !nullable) {
      throw nullInside(name);
    }
    return value == null ? null : apply(value);
  }

  static TidelogException nullInside(String name) {
    return Refusals.invalid(
        "The column %s holds a null where its type allows none. Give a value.", name);
  }
}
