package dev.tidelog.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A semi-structured value, like JSON with more kinds of scalar, in Parquet's binary variant
 * encoding. It is immutable. Variants are equal when they hold the same JSON value.
 */
public final class Variant {
  private final byte[] metadata;
  private final byte[] value;

  Variant(byte[] metadata, byte[] value) {
    this.metadata = metadata;
    this.value = value;
  }

  /** Returns the variant that two encoded parts make. They are checked when they are decoded. */
  public static Variant of(byte[] metadata, byte[] value) {
    return new Variant(metadata.clone(), value.clone());
  }

  /** Returns the variant for one JSON value, or fails with {@code INVALID_INPUT}. */
  public static Variant parse(String json) {
    return VariantJson.parse(json);
  }

  /** Returns the encoded dictionary of the names in the value's objects. */
  public byte[] metadata() {
    return metadata.clone();
  }

  /** Returns the encoded value. */
  public byte[] value() {
    return value.clone();
  }

  /**
   * Returns the value as compact JSON, spelled as Spark does: dates, times, UUIDs and base64 of
   * bytes are strings. Fails with {@code CORRUPT_DATA} if the encoding is broken.
   */
  public String toJson() {
    return VariantJson.format(metadata, value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Variant that
        && ((Arrays.equals(value, that.value) && Arrays.equals(metadata, that.metadata))
            || toJson().equals(that.toJson()));
  }

  @Override
  public int hashCode() {
    return toJson().hashCode();
  }

  @Override
  public String toString() {
    return toJson();
  }
}
