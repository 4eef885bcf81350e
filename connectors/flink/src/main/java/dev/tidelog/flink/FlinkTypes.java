package dev.tidelog.flink;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.DateType;
import org.apache.flink.table.types.logical.DoubleType;
import org.apache.flink.table.types.logical.FloatType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.SmallIntType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.TinyIntType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Flink's types and Delta's. */
final class FlinkTypes {
  static final int MICROSECONDS = 6;

  private FlinkTypes() {}

  static RowType toFlink(Schema struct) {
    return new RowType(
        false,
        struct.fields().stream()
            .map(
                field ->
                    new RowType.RowField(
                        field.name(), toFlink(field.name(), field.type()).copy(field.nullable())))
            .toList());
  }

  private static LogicalType toFlink(String name, DataType type) {
    if (type instanceof Schema struct) {
      return toFlink(struct);
    } else if (type instanceof ArrayType array) {
      return new org.apache.flink.table.types.logical.ArrayType(
          toFlink(name, array.element()).copy(array.containsNull()));
    } else if (type instanceof MapType map) {
      return new org.apache.flink.table.types.logical.MapType(
          toFlink(name, map.key()).copy(false),
          toFlink(name, map.value()).copy(map.valueContainsNull()));
    } else if (type instanceof DecimalType decimal) {
      return new org.apache.flink.table.types.logical.DecimalType(
          decimal.precision(), decimal.scale());
    } else if (type instanceof PrimitiveType primitive) {
      return switch (primitive) {
        case BOOLEAN -> new BooleanType();
        case BYTE -> new TinyIntType();
        case SHORT -> new SmallIntType();
        case INTEGER -> new IntType();
        case LONG -> new BigIntType();
        case FLOAT -> new FloatType();
        case DOUBLE -> new DoubleType();
        case STRING -> VarCharType.STRING_TYPE;
        case BINARY -> new VarBinaryType(VarBinaryType.MAX_LENGTH);
        case DATE -> new DateType();
        case TIMESTAMP -> new LocalZonedTimestampType(MICROSECONDS);
        case TIMESTAMP_NTZ -> new TimestampType(MICROSECONDS);
        case VARIANT, VOID -> throw unsupported(name, type);
      };
    }
    throw unsupported(name, type);
  }

  static Schema toDelta(RowType row) {
    return new Schema(
        row.getFields().stream()
            .map(
                field ->
                    new Field(
                        field.getName(),
                        toDelta(field.getName(), field.getType()),
                        field.getType().isNullable(),
                        FieldMetadata.EMPTY))
            .toList());
  }

  static DataType toDelta(String name, LogicalType type) {
    List<LogicalType> beneath = type.getChildren();
    return switch (type.getTypeRoot()) {
      case BOOLEAN -> PrimitiveType.BOOLEAN;
      case TINYINT -> PrimitiveType.BYTE;
      case SMALLINT -> PrimitiveType.SHORT;
      case INTEGER -> PrimitiveType.INTEGER;
      case BIGINT -> PrimitiveType.LONG;
      case FLOAT -> PrimitiveType.FLOAT;
      case DOUBLE -> PrimitiveType.DOUBLE;
      case CHAR, VARCHAR -> PrimitiveType.STRING;
      case BINARY, VARBINARY -> PrimitiveType.BINARY;
      case DATE -> PrimitiveType.DATE;
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> PrimitiveType.TIMESTAMP;
      case TIMESTAMP_WITHOUT_TIME_ZONE -> PrimitiveType.TIMESTAMP_NTZ;
      case DECIMAL ->
          new DecimalType(LogicalTypeChecks.getPrecision(type), LogicalTypeChecks.getScale(type));
      case ARRAY -> new ArrayType(toDelta(name, beneath.get(0)), beneath.get(0).isNullable());
      case MAP ->
          new MapType(
              toDelta(name, beneath.get(0)),
              toDelta(name, beneath.get(1)),
              beneath.get(1).isNullable());
      case ROW -> toDelta((RowType) type);
      default -> throw unsupported(name, type);
    };
  }

  private static TidelogException unsupported(String name, Object type) {
    return new TidelogException(
        ErrorCode.UNSUPPORTED_FEATURE,
        "The column %s has the type %s, which does not pass between Flink and a table. Cast it, or leave it out."
            .formatted(name, type));
  }

  /** Returns a column's name in the form that no dot in it leads into a struct. */
  static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
