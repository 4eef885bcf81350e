package dev.tidelog.internal.parquet;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** The Parquet type that we write for each Delta type. */
final class StoredForms {
  /** For each precision, the least unscaled value that has too many digits. */
  private static final List<BigInteger> LIMITS =
      IntStream.rangeClosed(0, 38).mapToObj(BigInteger.TEN::pow).toList();

  private StoredForms() {}

  /** Gives a leaf its physical type and annotation. */
  static SchemaElement describe(SchemaElement leaf, DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal(leaf, decimal.precision(), decimal.scale());
    }
    if (type instanceof IntervalType) {
      return leaf.setType(type == IntervalType.YEAR_MONTH ? Type.INT32 : Type.INT64);
    }
    return switch ((PrimitiveType) type) {
      case BOOLEAN -> leaf.setType(Type.BOOLEAN);
      case BYTE -> small(leaf, Byte.SIZE).setConverted_type(ConvertedType.INT_8);
      case SHORT -> small(leaf, Short.SIZE).setConverted_type(ConvertedType.INT_16);
      case INTEGER -> leaf.setType(Type.INT32);
      case LONG -> leaf.setType(Type.INT64);
      case FLOAT -> leaf.setType(Type.FLOAT);
      case DOUBLE -> leaf.setType(Type.DOUBLE);
      case BINARY -> leaf.setType(Type.BYTE_ARRAY);
      case STRING ->
          leaf.setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case DATE ->
          leaf.setType(Type.INT32)
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIMESTAMP, TIMESTAMP_NTZ ->
          leaf.setType(Type.INT64)
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(
                          type == PrimitiveType.TIMESTAMP, TimeUnit.MICROS(new MicroSeconds()))));
      case VARIANT, VOID -> throw new IllegalArgumentException(type + " is not a leaf's type");
    };
  }

  private static SchemaElement small(SchemaElement leaf, int bits) {
    return leaf.setType(Type.INT32)
        .setLogicalType(LogicalType.INTEGER(new IntType((byte) bits, true)));
  }

  private static SchemaElement decimal(SchemaElement leaf, int precision, int scale) {
    if (precision <= NumberVector.MAX_DECIMAL_DIGITS) {
      leaf.setType(precision <= 9 ? Type.INT32 : Type.INT64);
    } else {
      leaf.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(bytesFor(precision));
    }
    return leaf.setConverted_type(ConvertedType.DECIMAL)
        .setPrecision(precision)
        .setScale(scale)
        .setLogicalType(
            LogicalType.DECIMAL(new org.apache.parquet.format.DecimalType(scale, precision)));
  }

  private static int bytesFor(int precision) {
    return LIMITS.get(precision).bitLength() / Byte.SIZE + 1;
  }

  /** Refuses decimals that have too many digits, which their column's width would cut off. */
  static void requirePrecision(Vector decimals, int from, int to, DecimalType type) {
    BigInteger limit = LIMITS.get(type.precision());
    long small = limit.longValue();
    for (int i = from; i < to; i++) {
      boolean fits =
          decimals instanceof NumberVector numbers
              ? numbers.bits()[i] < small && numbers.bits()[i] > -small
              : ((BytesVector) decimals).decimal(i, 0).precision() <= type.precision();
      if (!fits) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The value %s does not fit %s. Give its column a wider type."
                .formatted(decimals.get(i), type));
      }
    }
  }

  /** Returns decimals that fit their type, each extended or cut to the width that stores it. */
  static Vector padded(BytesVector decimals, int from, int to, DecimalType type) {
    int width = bytesFor(type.precision());
    VectorBuilder padded = VectorBuilder.of(type, to - from);
    for (int i = from; i < to; i++) {
      int length = Math.min(width, decimals.length(i));
      int start = decimals.start(i) + decimals.length(i) - length;
      byte[] value = new byte[width];
      Arrays.fill(value, length > 0 && decimals.array(i)[start] < 0 ? (byte) -1 : 0);
      System.arraycopy(decimals.array(i), start, value, width - length, length);
      padded.addBytes(value);
    }
    return padded.build();
  }
}
