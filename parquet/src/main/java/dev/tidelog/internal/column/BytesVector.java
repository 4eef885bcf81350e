package dev.tidelog.internal.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings: text, binary values, and the big-endian unscaled value of decimals of over 18
 * digits. Each is a slice of some array, such as a page of a file, so none is copied to be moved.
 */
public final class BytesVector extends Vector {
  /** A source that many positions share, as a dictionary's value is. Its text is decoded once. */
  public static final class Shared {
    private final byte[] array;
    private @Nullable String text;

    /** Where the last writer's dictionary has this value. It is 0 until there was one. */
    public volatile long written;

    public Shared(byte[] array) {
      this.array = array;
    }
  }

  /** For each position a {@code byte[]} or a {@link Shared}. */
  private final @Nullable Object[] sources;

  private final long[] slices;

  /** The size of all values, for which each stage of a write asks. It is 0 until one has. */
  private volatile long allBytes;

  /** Takes the arrays over. The slice of a null must be empty. */
  public BytesVector(
      DataType type,
      int size,
      @Nullable Object[] sources,
      long[] slices,
      boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.sources = sources;
    this.slices = slices;
  }

  /** Packs the start of a slice into the upper half of a number, and its length into the lower. */
  public static long slice(int start, int length) {
    return (long) start << Integer.SIZE | length;
  }

  /** Returns the array that holds a value which is not null. It must not be changed. */
  public byte[] array(int index) {
    Object source = requireNonNull(sources[index]);
    return source instanceof byte[] array ? array : ((Shared) source).array;
  }

  /** Returns the source of a value, if other positions may have the very same. */
  public @Nullable Shared shared(int index) {
    return sources[index] instanceof Shared source ? source : null;
  }

  public int start(int index) {
    return (int) (slices[index] >>> Integer.SIZE);
  }

  public int length(int index) {
    return (int) slices[index];
  }

  /** Compares a value with other bytes, as unsigned numbers. That is Spark's order of text. */
  public int compare(int index, byte[] other, int start, int length) {
    int from = start(index);
    return Arrays.compareUnsigned(
        array(index), from, from + length(index), other, start, start + length);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It spares comparing a dictionary's value with itself.
  boolean isSameValue(int one, int other) {
    return (slices[one] == slices[other] && sources[one] == sources[other])
        || compare(one, array(other), start(other), length(other)) == 0;
  }

  /** Returns a copy of a value's bytes. */
  public byte[] copy(int index) {
    return Arrays.copyOfRange(array(index), start(index), start(index) + length(index));
  }

  @Override
  public @Nullable Object get(int index) {
    if (isNull(index)) {
      return null;
    } else if (type() == PrimitiveType.STRING) {
      return text(index);
    }
    return type() instanceof DecimalType decimal ? decimal(index, decimal.scale()) : copy(index);
  }

  private String text(int index) {
    Shared shared = shared(index);
    String text = shared == null ? null : shared.text;
    if (text == null) {
      text = new String(array(index), start(index), length(index), UTF_8);
      if (shared != null) {
        shared.text = text;
      }
    }
    return text;
  }

  /** Reads a value as the unscaled digits of a decimal. */
  public BigDecimal decimal(int index, int scale) {
    byte[] array = array(index);
    int start = start(index);
    int length = length(index);
    if (length > Long.BYTES) {
      return new BigDecimal(new BigInteger(array, start, length), scale);
    }
    long value = length == 0 ? 0 : array[start];
    for (int i = 1; i < length; i++) {
      value = value << Byte.SIZE | (array[start + i] & 0xff);
    }
    return BigDecimal.valueOf(value, scale);
  }

  @Override
  public ByteBuffer getBytes(int index) {
    return isNull(index) || type() instanceof DecimalType
        ? super.getBytes(index)
        : ByteBuffer.wrap(array(index), start(index), length(index)).slice().asReadOnlyBuffer();
  }

  @Override
  public long bytes(int from, int to) {
    boolean isWhole = from == 0 && to == size();
    if (isWhole && allBytes != 0) {
      return allBytes;
    }
    long bytes = super.bytes(from, to);
    for (int i = from; i < to; i++) {
      bytes += (int) slices[i];
    }
    if (isWhole) {
      allBytes = bytes;
    }
    return bytes;
  }

  /**
   * Returns these values with another mask, which must mark the nulls and may mark empty values.
   */
  public Vector withNulls(boolean[] nulls) {
    return new BytesVector(type(), size(), sources, slices, nulls);
  }

  /** Returns the first value alone, in a form that is cheap to repeat. */
  Vector sharingText() {
    return new BytesVector(type(), 1, new Object[] {new Shared(array(0))}, slices, null);
  }

  @Override
  public Vector select(int... positions) {
    @Nullable Object[] selectedSources = new Object[positions.length];
    long[] selectedSlices = new long[positions.length];
    for (int i = 0; i < positions.length; i++) {
      selectedSources[i] = sources[positions[i]];
      selectedSlices[i] = slices[positions[i]];
    }
    return new BytesVector(
        type(), positions.length, selectedSources, selectedSlices, nullsAt(positions));
  }
}
