package dev.tidelog.schema;

import java.util.Locale;

/** The types without parameters, each with the Java class of its values. */
public enum PrimitiveType implements DataType {
  /** {@code Boolean}. */
  BOOLEAN,
  /** {@code Byte}. */
  BYTE,
  /** {@code Short}. */
  SHORT,
  /** {@code Integer}. */
  INTEGER,
  /** {@code Long}. */
  LONG,
  /** {@code Float}. */
  FLOAT,
  /** {@code Double}. */
  DOUBLE,
  /** {@code String}. */
  STRING,
  /** {@code byte[]}. */
  BINARY,
  /** {@code LocalDate}. */
  DATE,
  /** {@code Instant}, stored to the microsecond. */
  TIMESTAMP,
  /** {@code LocalDateTime}, stored to the microsecond. */
  TIMESTAMP_NTZ,
  /** {@code Variant}: semi-structured data. */
  VARIANT,
  /** Always null, and never stored. */
  VOID;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
