package dev.tidelog.internal.expression;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes the new value of a column from what a statement assigns to it, as Spark does: an ANSI cast,
 * with the fields of structs matched by name. A result may differ from its column's type in letter
 * case and in what may be null, which the write checks.
 *
 * @param evolves whether the schema may evolve, in which case a struct need not have every field
 */
public record Assignments(ZoneId zone, boolean evolves) {
  /** A value for the field at a path, which starts below the column that is being assigned. */
  public record Member(List<String> path, Expression value) {}

  /** Returns a column's value after some assignments to it, or to fields inside it. */
  public Expression updated(Expression.Column column, List<Member> assigned) {
    if (assigned.isEmpty()) {
      return column;
    }
    String name = nameOf(column);
    if (assigned.stream().anyMatch(member -> member.path().isEmpty())) {
      if (assigned.size() > 1) {
        throw Refusals.invalid(
            "The column %s is assigned twice, or together with a field inside it. Assign it once.",
            name);
      }
      return cast(assigned.get(0).value(), column.type(), name);
    }
    if (!(column.type() instanceof Schema struct)) {
      throw Refusals.invalid(
          "The column %s is a %s, and has no field %s. Assign the whole column.",
          name, column.type(), Refusals.quote(assigned.get(0).path().get(0)));
    }
    List<Expression> members = new ArrayList<>();
    for (int i = 0; i < struct.size(); i++) {
      int position = i;
      members.add(
          updated(
              column.member(i),
              assigned.stream()
                  .filter(member -> struct.position(member.path().get(0)) == position)
                  .map(
                      member ->
                          new Member(
                              member.path().subList(1, member.path().size()), member.value()))
                  .toList()));
    }
    return NestedFunctions.struct(struct, members);
  }

  /**
   * Returns a column's value after {@code UPDATE SET *}, where a field that the source lacks keeps
   * its own.
   */
  public Expression overlaid(Expression.Column column, Expression.Column source) {
    if (!evolves || !lacksFields(source.type(), column.type())) {
      return cast(source, column.type(), nameOf(column));
    }
    Schema given = (Schema) source.type();
    Schema struct = (Schema) column.type();
    List<Expression> members = new ArrayList<>();
    for (int i = 0; i < struct.size(); i++) {
      int from = given.indexOf(struct.field(i).name());
      members.add(from < 0 ? column.member(i) : overlaid(column.member(i), source.member(from)));
    }
    Expression whole = NestedFunctions.struct(struct, members);
    return new Expression.Call(
        struct,
        List.of(column, source),
        row ->
            source.evaluate(row) == null && column.evaluate(row) == null
                ? null
                : whole.evaluate(row));
  }

  private static boolean lacksFields(DataType given, DataType wanted) {
    return given instanceof Schema from
        && wanted instanceof Schema to
        && to.fields().stream()
            .anyMatch(
                field ->
                    from.indexOf(field.name()) < 0
                        || lacksFields(from.field(field.name()).type(), field.type()));
  }

  private static String nameOf(Expression.Column column) {
    return column.path().stream().map(Field::name).collect(Collectors.joining("."));
  }

  private Expression cast(Expression value, DataType type, String name) {
    if (TypeRules.isSameShape(value.type(), type)) {
      return value;
    }
    UnaryOperator<@Nullable Object> conversion = conversion(value.type(), type, name);
    return Invocation.strict(type, List.of(value), values -> conversion.apply(values[0]));
  }

  private UnaryOperator<@Nullable Object> conversion(DataType given, DataType wanted, String name) {
    UnaryOperator<Object> present = ofPresent(given, wanted, name);
    return value -> value == null ? null : present.apply(value);
  }

  private UnaryOperator<Object> ofPresent(DataType given, DataType wanted, String name) {
    if (given == PrimitiveType.VOID || TypeRules.isSameShape(given, wanted)) {
      return value -> value;
    } else if (given instanceof Schema from && wanted instanceof Schema to) {
      return ofStruct(from, to, name);
    } else if (given instanceof ArrayType from && wanted instanceof ArrayType to) {
      return Casts.ofArray(conversion(from.element(), to.element(), name + ".element"));
    } else if (given instanceof MapType from && wanted instanceof MapType to) {
      return Casts.ofMap(
          conversion(from.key(), to.key(), name + ".key"),
          conversion(from.value(), to.value(), name + ".value"));
    }
    Schema operand = Schema.of(Field.of(name, given));
    Expression cast =
        naming(name, () -> Casts.cast(Expression.Column.of(operand, 0), wanted, zone));
    return value ->
        naming(name, () -> Objects.requireNonNull(cast.evaluate(Row.of(operand, value))));
  }

  private UnaryOperator<Object> ofStruct(Schema from, Schema to, String name) {
    if (from.names().stream().anyMatch(field -> to.indexOf(field) < 0)
        || (!evolves && from.size() != to.size())) {
      throw Refusals.invalid(
          "The column %s has the fields %s, and is assigned a struct of %s. Give the same fields, or merge WITH SCHEMA EVOLUTION.",
          name, to.names(), from.names());
    }
    int[] sources = to.names().stream().mapToInt(from::indexOf).toArray();
    List<UnaryOperator<@Nullable Object>> members = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      members.add(
          conversion(
              sources[i] < 0 ? PrimitiveType.VOID : from.field(sources[i]).type(),
              to.field(i).type(),
              name + "." + to.field(i).name()));
    }
    return value -> {
      @Nullable Object[] values = new Object[sources.length];
      Arrays.setAll(
          values, i -> sources[i] < 0 ? null : members.get(i).apply(((Row) value).get(sources[i])));
      return Row.of(to, values);
    };
  }

  private static <T> T naming(String column, Supplier<T> step) {
    try {
      return step.get();
    } catch (TidelogException e) {
      throw new TidelogException(
          e.code(), "The column " + column + " cannot take its new value. " + e.getMessage(), e);
    }
  }
}
