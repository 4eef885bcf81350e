package dev.tidelog.internal.parquet;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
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

/** The Parquet type that we write for each Delta type, and the way of a value into it. */
final class StoredForms {
  private StoredForms() {}

  /** Gives a leaf its physical type and annotation. */
  static SchemaElement describe(SchemaElement leaf, DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal(leaf, decimal.precision(), decimal.scale());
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
    if (precision <= 18) {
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
    return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
  }

  static FieldWriter writer(DataType type, int present, LeafWriter leaf) {
    if (type instanceof DecimalType decimal) {
      int width = bytesFor(decimal.precision());
      return decimal.precision() <= 18
          ? new FieldWriter.Bits(present, leaf, value -> unscaled(value, decimal).longValue())
          : new FieldWriter.Bytes(present, leaf, value -> fixed(unscaled(value, decimal), width));
    }
    PrimitiveType primitive = (PrimitiveType) type;
    return switch (primitive) {
      case STRING ->
          new FieldWriter.Bytes(
              present, leaf, value -> ((String) value).getBytes(StandardCharsets.UTF_8));
      case BINARY -> new FieldWriter.Bytes(present, leaf, value -> ((byte[]) value).clone());
      default -> new FieldWriter.Bits(present, leaf, value -> bits(primitive, value));
    };
  }

  private static long bits(PrimitiveType type, Object value) {
    return switch (type) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case BYTE -> (Byte) value;
      case SHORT -> (Short) value;
      case INTEGER -> (Integer) value;
      case LONG -> (Long) value;
      case FLOAT -> Float.floatToIntBits((Float) value);
      case DOUBLE -> Double.doubleToLongBits((Double) value);
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> micros((Instant) value);
      case TIMESTAMP_NTZ -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case STRING, BINARY, VARIANT, VOID -> throw new IllegalArgumentException("not a number");
    };
  }

  private static long micros(Instant time) {
    long seconds = time.getEpochSecond();
    long micros = time.getNano() / 1000;
    // Borrowing a second keeps the product in range for the earliest values.
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, 1_000_000L), micros - 1_000_000)
        : Math.addExact(Math.multiplyExact(seconds, 1_000_000L), micros);
  }

  private static BigDecimal unscaled(Object value, DecimalType type) {
    BigDecimal number = (BigDecimal) value;
    boolean tooLarge = number.precision() - number.scale() > type.precision() - type.scale();
    if (number.signum() != 0 && (tooLarge || number.scale() - number.precision() > type.scale())) {
      throw new ArithmeticException(number + " does not fit " + type);
    }
    return number.setScale(type.scale()).scaleByPowerOfTen(type.scale());
  }

  private static byte[] fixed(BigDecimal unscaled, int width) {
    byte[] least = unscaled.unscaledValue().toByteArray();
    byte[] padded = new byte[width];
    Arrays.fill(padded, (byte) (least[0] >> 7));
    System.arraycopy(least, 0, padded, width - least.length, least.length);
    return padded;
  }
}
