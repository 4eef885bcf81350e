package dev.tidelog;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.rows.ValueFit;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes one column of a {@link ColumnBatch}. It belongs to one thread.
 *
 * <pre>{@code
 * ColumnBuilder ids = ColumnBuilder.of(PrimitiveType.LONG, 2).addLong(1).addNull();
 * ColumnBatch batch = ColumnBatch.of(Schema.parse("id long"), 2, ids.build());
 * }</pre>
 *
 * <p>The typed methods make no object. A value that does not fit fails with {@code INVALID_INPUT},
 * and is not added.
 */
public final class ColumnBuilder {
  private final DataType type;
  private final int expectedSize;
  private final ValueFit fit;

  /** The bits that a value of {@link #addLong} may have, or 0 if the type takes none. */
  private final int width;

  private VectorBuilder values;

  private ColumnBuilder(DataType type, int expectedSize) {
    this.type = type;
    this.expectedSize = expectedSize;
    this.fit = ValueFit.of(Field.of("", type), "being built");
    this.values = VectorBuilder.of(type, expectedSize);
    this.width =
        !(type instanceof PrimitiveType primitive)
            ? 0
            : switch (primitive) {
              case BYTE -> Byte.SIZE;
              case SHORT -> Short.SIZE;
              case INTEGER, DATE -> Integer.SIZE;
              case LONG, TIMESTAMP, TIMESTAMP_NTZ -> Long.SIZE;
              default -> 0;
            };
  }

  /** Returns an empty builder. It grows past the expected size if it must. */
  public static ColumnBuilder of(DataType type, int expectedSize) {
    return new ColumnBuilder(type, expectedSize);
  }

  /**
   * Adds a null or a value of any type, and converts it as a write converts those of a {@link Row}.
   */
  public ColumnBuilder add(@Nullable Object value) {
    if (type == PrimitiveType.STRING && value instanceof String text) {
      values.addText(text);
    } else {
      values.add(value == null ? null : fit.apply(value));
    }
    return this;
  }

  /** Adds a null. */
  public ColumnBuilder addNull() {
    return add(null);
  }

  /** Adds a boolean. */
  public ColumnBuilder addBoolean(boolean value) {
    return type == PrimitiveType.BOOLEAN ? addBits(value ? 1 : 0) : add(value);
  }

  /** Adds a whole number, a date in days since 1970, or a timestamp in microseconds. */
  public ColumnBuilder addLong(long value) {
    return width > 0 && value << -width >> -width == value ? addBits(value) : add(value);
  }

  /** Adds a float or a double. */
  public ColumnBuilder addDouble(double value) {
    if (type == PrimitiveType.FLOAT && (float) value == value) {
      return addBits(Float.floatToRawIntBits((float) value));
    }
    return type == PrimitiveType.DOUBLE ? addBits(Double.doubleToRawLongBits(value)) : add(value);
  }

  /** Adds a copy of a binary value, or of a string in UTF-8, whose bytes are stored unchecked. */
  public ColumnBuilder addBytes(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (type != PrimitiveType.STRING && type != PrimitiveType.BINARY) {
      return add(Arrays.copyOfRange(bytes, offset, offset + length));
    }
    values.addBytes(bytes, offset, length);
    return this;
  }

  private ColumnBuilder addBits(long bits) {
    values.addBits(bits);
    return this;
  }

  /** Returns the values so far, and leaves the builder empty for the next batch. */
  public ColumnVector build() {
    ColumnVector vector = values.build();
    values = VectorBuilder.of(type, expectedSize);
    return vector;
  }
}
