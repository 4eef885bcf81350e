package dev.tidelog.internal.ingest;

import dev.tidelog.internal.ingest.source.NameMatch;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** How the types that different files or records show for a column are reconciled. */
final class TypeUnion {
  private static final DecimalType ANY_LONG = new DecimalType(19, 0);

  private TypeUnion() {}

  static boolean isWhole(DataType type) {
    return type == PrimitiveType.BYTE
        || type == PrimitiveType.SHORT
        || type == PrimitiveType.INTEGER
        || type == PrimitiveType.LONG;
  }

  static boolean isNumber(DataType type) {
    return isWhole(type)
        || type == PrimitiveType.FLOAT
        || type == PrimitiveType.DOUBLE
        || type instanceof DecimalType;
  }

  static boolean isTime(DataType type) {
    return type == PrimitiveType.DATE
        || type == PrimitiveType.TIMESTAMP
        || type == PrimitiveType.TIMESTAMP_NTZ;
  }

  static boolean isNested(DataType type) {
    return type instanceof Schema || type instanceof ArrayType || type instanceof MapType;
  }

  /** A type that holds the values of both; a string if no other does. */
  static DataType union(DataType a, DataType b) {
    if (a.equals(b) || b == PrimitiveType.VOID) {
      return a;
    } else if (a == PrimitiveType.VOID) {
      return b;
    } else if (a instanceof Schema first && b instanceof Schema second) {
      return unionOfColumns(first, second);
    } else if (a instanceof ArrayType first && b instanceof ArrayType second) {
      return new ArrayType(
          union(first.element(), second.element()), first.containsNull() || second.containsNull());
    } else if (a instanceof MapType first && b instanceof MapType second) {
      return new MapType(
          union(first.key(), second.key()),
          union(first.value(), second.value()),
          first.valueContainsNull() || second.valueContainsNull());
    } else if (isNumber(a) && isNumber(b)) {
      return unionOfNumbers(a, b);
    }
    return isTime(a) && isTime(b) ? PrimitiveType.TIMESTAMP : PrimitiveType.STRING;
  }

  static Schema unionOfColumns(Schema first, Schema second) {
    List<Field> fields = new ArrayList<>(first.fields());
    List<String> firstNames = first.names();
    List<String> secondNames = second.names();
    for (Field field : second.fields()) {
      int at = NameMatch.find(field.name(), firstNames, secondNames);
      if (at >= 0) {
        fields.set(at, fields.get(at).withType(union(fields.get(at).type(), field.type())));
      } else {
        fields.add(field);
      }
    }
    return new Schema(fields);
  }

  private static DataType unionOfNumbers(DataType a, DataType b) {
    if (!(a instanceof DecimalType) && !(b instanceof DecimalType)) {
      return isWhole(a) && isWhole(b) ? PrimitiveType.LONG : PrimitiveType.DOUBLE;
    }
    if ((isWhole(a) ? ANY_LONG : a) instanceof DecimalType first
        && (isWhole(b) ? ANY_LONG : b) instanceof DecimalType second) {
      int scale = Math.max(first.scale(), second.scale());
      int whole = Math.max(first.precision() - first.scale(), second.precision() - second.scale());
      // A value that does not fit is refused when it is converted, so nothing is cut.
      return new DecimalType(Math.min(whole + scale, DecimalType.MAX_PRECISION), scale);
    }
    return PrimitiveType.STRING;
  }

  /** The type with a string in place of whatever had no value to show its type. */
  static DataType storable(DataType type) {
    if (type instanceof Schema struct && struct.size() > 0) {
      return new Schema(
          struct.fields().stream()
              .map(field -> Field.of(field.name(), storable(field.type())))
              .toList());
    } else if (type instanceof ArrayType array) {
      return ArrayType.of(storable(array.element()));
    } else if (type instanceof MapType map) {
      return MapType.of(storable(map.key()), storable(map.value()));
    }
    return (type == PrimitiveType.VOID || type instanceof Schema) ? PrimitiveType.STRING : type;
  }
}
