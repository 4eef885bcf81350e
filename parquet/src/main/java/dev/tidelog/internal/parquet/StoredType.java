package dev.tidelog.internal.parquet;

import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;

/**
 * What a leaf's annotation says, whether it is spelled as a logical or as an older converted type.
 *
 * @param size an integer's bits, or a decimal's precision
 * @param scale a decimal's scale, or the digits after the second in a time
 */
record StoredType(Kind kind, int size, int scale) {
  enum Kind {
    PLAIN,
    TEXT,
    SIGNED,
    UNSIGNED,
    DECIMAL,
    DATE,
    TIME,
    INSTANT,
    LOCAL_TIMESTAMP,
    UUID,
    HALF_FLOAT,
    ALWAYS_NULL
  }

  static StoredType of(ParquetNode leaf) {
    SchemaElement element = leaf.element();
    if (leaf.physical() == Type.INT96) {
      return new StoredType(Kind.INSTANT, 0, 6);
    }
    StoredType logical = element.isSetLogicalType() ? of(element.getLogicalType()) : of(Kind.PLAIN);
    if (logical.kind != Kind.PLAIN || !element.isSetConverted_type()) {
      return logical;
    }
    return switch (element.getConverted_type()) {
      case UTF8, ENUM, JSON -> of(Kind.TEXT);
      case DECIMAL -> new StoredType(Kind.DECIMAL, element.getPrecision(), element.getScale());
      case DATE -> of(Kind.DATE);
      case TIME_MILLIS -> new StoredType(Kind.TIME, 0, 3);
      case TIME_MICROS -> new StoredType(Kind.TIME, 0, 6);
      case TIMESTAMP_MILLIS -> new StoredType(Kind.INSTANT, 0, 3);
      case TIMESTAMP_MICROS -> new StoredType(Kind.INSTANT, 0, 6);
      case INT_8 -> new StoredType(Kind.SIGNED, 8, 0);
      case INT_16 -> new StoredType(Kind.SIGNED, 16, 0);
      case UINT_8 -> new StoredType(Kind.UNSIGNED, 8, 0);
      case UINT_16 -> new StoredType(Kind.UNSIGNED, 16, 0);
      case UINT_32 -> new StoredType(Kind.UNSIGNED, 32, 0);
      case UINT_64 -> new StoredType(Kind.UNSIGNED, 64, 0);
      default -> of(Kind.PLAIN);
    };
  }

  private static StoredType of(LogicalType type) {
    if (type.getSetField() == null) {
      return of(Kind.PLAIN);
    }
    return switch (type.getSetField()) {
      case STRING, ENUM, JSON -> of(Kind.TEXT);
      case DECIMAL ->
          new StoredType(
              Kind.DECIMAL, type.getDECIMAL().getPrecision(), type.getDECIMAL().getScale());
      case DATE -> of(Kind.DATE);
      case TIME -> new StoredType(Kind.TIME, 0, digits(type.getTIME().getUnit()));
      case TIMESTAMP ->
          new StoredType(
              type.getTIMESTAMP().isIsAdjustedToUTC() ? Kind.INSTANT : Kind.LOCAL_TIMESTAMP,
              0,
              digits(type.getTIMESTAMP().getUnit()));
      case INTEGER ->
          new StoredType(
              type.getINTEGER().isIsSigned() ? Kind.SIGNED : Kind.UNSIGNED,
              type.getINTEGER().getBitWidth(),
              0);
      case UUID -> of(Kind.UUID);
      case FLOAT16 -> of(Kind.HALF_FLOAT);
      case UNKNOWN -> of(Kind.ALWAYS_NULL);
      default -> of(Kind.PLAIN);
    };
  }

  private static StoredType of(Kind kind) {
    return new StoredType(kind, 0, 0);
  }

  private static int digits(TimeUnit unit) {
    return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
  }

  boolean isTimestamp() {
    return kind == Kind.INSTANT || kind == Kind.LOCAL_TIMESTAMP;
  }

  /** Tells whether an INT32 or INT64 with this annotation is just a whole number. */
  boolean isWholeNumber() {
    return kind == Kind.PLAIN || kind == Kind.SIGNED || kind == Kind.UNSIGNED;
  }
}
