package dev.tidelog.internal.rows;

import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.StructVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;

/**
 * Does for a whole vector what {@link ValueFit} does for a value. Whatever has its column's type
 * already is checked and passed on untouched, at any depth. Only the rest goes value by value.
 */
final class VectorFit {
  private VectorFit() {}

  static Vector fit(Vector given, Field field, String name) {
    if (TypeRules.declared(field).isEmpty()) {
      return fit(given, field.type(), name);
    }
    ValueFit sized = ValueFit.of(field, name);
    for (int i = 0; i < given.size(); i++) {
      Object value = given.get(i);
      if (value != null && !sized.apply(value).equals(value)) {
        return byValue(given, field.type(), sized);
      }
    }
    return given;
  }

  private static Vector fit(Vector given, DataType type, String name) {
    if (given instanceof StructVector structs
        && given.type() instanceof Schema from
        && type instanceof Schema to) {
      StructFit fit = new StructFit(to, name + ".");
      Vector[] members = fit.vectors(from, given.size(), given::member);
      fit.requireNotNull(members, row -> !given.isNull(row));
      return structs.with(to, members);
    } else if (given instanceof ListVector lists
        && given.type() instanceof ArrayType
        && type instanceof ArrayType to) {
      return lists.with(
          to, contents(lists.child(0), to.element(), to.containsNull(), name, ".element"));
    } else if (given instanceof ListVector maps
        && given.type() instanceof MapType from
        && type instanceof MapType to
        && from.key().equals(to.key())) {
      // Keys of another type go by value, since two of them might become equal.
      return maps.with(
          to,
          contents(maps.child(0), to.key(), false, name, ".key"),
          contents(maps.child(1), to.value(), to.valueContainsNull(), name, ".value"));
    }
    return given.type() == PrimitiveType.VOID || given.type().equals(type)
        ? given
        : byValue(given, type, ValueFit.of(Field.of(name, type), name));
  }

  private static Vector contents(
      Vector given, DataType type, boolean nullable, String name, String part) {
    if (!nullable && given.hasNull(0, given.size())) {
      throw ValueFit.nullInside(name);
    }
    return fit(given, type, name + part);
  }

  private static Vector byValue(Vector given, DataType type, ValueFit fit) {
    VectorBuilder fitted = VectorBuilder.of(type, given.size());
    for (int i = 0; i < given.size(); i++) {
      Object value = given.get(i);
      fitted.add(value == null ? null : fit.apply(value));
    }
    return fitted.build();
  }
}
