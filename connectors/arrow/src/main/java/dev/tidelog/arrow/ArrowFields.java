package dev.tidelog.arrow;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Delta's types as Arrow's. */
final class ArrowFields {
  /** A variant is Arrow's canonical extension: a struct of two binary members, marked by name. */
  static final String VARIANT = "arrow.parquet.variant";

  static final String EXTENSION_NAME = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

  private ArrowFields() {}

  static List<Field> of(Schema struct) {
    return struct.fields().stream()
        .map(field -> field(field.name(), field.type(), field.nullable()))
        .toList();
  }

  private static Field field(String name, DataType type, boolean nullable) {
    if (type instanceof Schema struct) {
      return parent(name, new ArrowType.Struct(), nullable, of(struct));
    } else if (type instanceof ArrayType array) {
      return parent(
          name,
          new ArrowType.List(),
          nullable,
          List.of(field("element", array.element(), array.containsNull())));
    } else if (type instanceof MapType map) {
      List<Field> entry =
          List.of(
              field("key", map.key(), false), field("value", map.value(), map.valueContainsNull()));
      return parent(
          name,
          new ArrowType.Map(false),
          nullable,
          List.of(parent("entries", new ArrowType.Struct(), false, entry)));
    } else if (type == PrimitiveType.VARIANT) {
      return new Field(
          name,
          new FieldType(nullable, new ArrowType.Struct(), null, Map.of(EXTENSION_NAME, VARIANT)),
          List.of(
              field("metadata", PrimitiveType.BINARY, false),
              field("value", PrimitiveType.BINARY, false)));
    }
    return parent(name, leaf(name, type), nullable, List.of());
  }

  private static Field parent(String name, ArrowType type, boolean nullable, List<Field> children) {
    return new Field(name, new FieldType(nullable, type, null), children);
  }

  private static ArrowType leaf(String name, DataType type) {
    if (type instanceof DecimalType decimal) {
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    } else if (type instanceof IntervalType interval) {
      return interval == IntervalType.YEAR_MONTH
          ? new ArrowType.Interval(IntervalUnit.YEAR_MONTH)
          : new ArrowType.Duration(TimeUnit.MICROSECOND);
    } else if (type instanceof PrimitiveType primitive) {
      return switch (primitive) {
        case BOOLEAN -> ArrowType.Bool.INSTANCE;
        case BYTE -> new ArrowType.Int(Byte.SIZE, true);
        case SHORT -> new ArrowType.Int(Short.SIZE, true);
        case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
        case LONG -> new ArrowType.Int(Long.SIZE, true);
        case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
        case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
        case STRING -> ArrowType.Utf8.INSTANCE;
        case BINARY -> ArrowType.Binary.INSTANCE;
        case DATE -> new ArrowType.Date(DateUnit.DAY);
        case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
        case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
        case VARIANT -> new ArrowType.Struct();
        case VOID -> ArrowType.Null.INSTANCE;
      };
    }
    throw new TidelogException(
        ErrorCode.UNSUPPORTED_FEATURE,
        "The column %s has the type %s, which has no form in Arrow. Select the other columns."
            .formatted(name, type));
  }
}
