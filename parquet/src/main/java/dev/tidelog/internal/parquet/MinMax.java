package dev.tidelog.internal.parquet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of a leaf's stored values, NaN apart. */
final class MinMax {
  /** Longer bounds would swell the footer, which every reader must parse. */
  private static final int MAX_FOOTER_BYTES = 256;

  private static final VarHandle PREFIX =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final Type type;
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;
  private byte @Nullable [] leastBytes;
  private byte @Nullable [] greatestBytes;
  private long leastPrefix;
  private long greatestPrefix;
  private boolean sawNaN;

  MinMax(Type type) {
    this.type = type;
  }

  void add(long bits) {
    if (isNaN(bits)) {
      sawNaN = true;
      return;
    }
    long rank = rank(bits);
    if (rank < least) {
      least = rank;
    }
    if (rank > greatest) {
      greatest = rank;
    }
  }

  void addAll(long[] values, int from, int to) {
    // Flipping these bits of a negative floating number gives its rank.
    long flipped = ~rank(-1);
    long low = least;
    long high = greatest;
    for (int i = from; i < to; i++) {
      long rank = values[i] ^ (values[i] >> 63 & flipped);
      if (rank < low) {
        low = rank;
      }
      if (rank > high) {
        high = rank;
      }
    }
    // A NaN ranks beyond the infinities, so it would be one of the two.
    if (from < to && (isNaN(rank(low)) || isNaN(rank(high)))) {
      for (int i = from; i < to; i++) {
        add(values[i]);
      }
    } else {
      least = low;
      greatest = high;
    }
  }

  private boolean isNaN(long bits) {
    return (type == Type.DOUBLE && Double.isNaN(Double.longBitsToDouble(bits)))
        || (type == Type.FLOAT && Float.isNaN(Float.intBitsToFloat((int) bits)));
  }

  /** Takes in the bounds of a chunk whose footer {@link #toFooter} made. */
  void addAll(Statistics stored) {
    if (stored.isSetMin_value() && stored.isSetMax_value()) {
      for (byte[] bound : List.of(stored.getMin_value(), stored.getMax_value())) {
        ByteBuffer number = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
        switch (type) {
          case BOOLEAN -> add(number.get());
          case INT32, FLOAT -> add(number.getInt());
          case INT64, DOUBLE -> add(number.getLong());
          default -> add(bound, 0, bound.length);
        }
      }
    }
  }

  void add(byte[] array, int start, int length) {
    if (length >= Long.BYTES && type == Type.BYTE_ARRAY) {
      // Most values lie between the bounds by their first eight bytes.
      long prefix = (long) PREFIX.get(array, start) + Long.MIN_VALUE;
      if (prefix > leastPrefix && prefix < greatestPrefix) {
        return;
      }
    }
    widen(array, start, length);
  }

  private void widen(byte[] array, int start, int length) {
    if (leastBytes == null || compare(array, start, length, leastBytes) < 0) {
      leastBytes = Arrays.copyOfRange(array, start, start + length);
      leastPrefix = prefixOf(leastBytes);
    }
    if (greatestBytes == null || compare(array, start, length, greatestBytes) > 0) {
      greatestBytes = Arrays.copyOfRange(array, start, start + length);
      greatestPrefix = prefixOf(greatestBytes);
    }
  }

  /** Returns the first eight bytes, padded with zeros, as a number that sorts as they do. */
  private static long prefixOf(byte[] bound) {
    return (long)
            PREFIX.get(bound.length < Long.BYTES ? Arrays.copyOf(bound, Long.BYTES) : bound, 0)
        + Long.MIN_VALUE;
  }

  void addAll(MinMax other) {
    least = Math.min(least, other.least);
    greatest = Math.max(greatest, other.greatest);
    sawNaN |= other.sawNaN;
    if (other.leastBytes != null && other.greatestBytes != null) {
      add(other.leastBytes, 0, other.leastBytes.length);
      add(other.greatestBytes, 0, other.greatestBytes.length);
    }
  }

  boolean sawNaN() {
    return sawNaN;
  }

  /** Returns the least value as a footer stores it, or null if there was none. */
  byte @Nullable [] min() {
    return least > greatest ? leastBytes : stored(rank(least));
  }

  byte @Nullable [] max() {
    return least > greatest ? greatestBytes : stored(rank(greatest));
  }

  Statistics toFooter(long nullCount) {
    Statistics statistics = new Statistics().setNull_count(nullCount);
    byte[] min = min();
    byte[] max = max();
    if (min == null || max == null || sawNaN) {
      return statistics;
    }
    if (isFloating()) {
      // Parquet asks for -0 below and +0 above, since readers differ on the order of the two.
      min = least == 0 ? stored(rank(-1)) : min;
      max = greatest == -1 ? stored(0) : max;
    }
    return Math.max(min.length, max.length) > MAX_FOOTER_BYTES
        ? statistics
        : statistics.setMin_value(min).setMax_value(max);
  }

  private boolean isFloating() {
    return type == Type.DOUBLE || type == Type.FLOAT;
  }

  /** Maps bits to a number that sorts as the value does, and such a number back to the bits. */
  private long rank(long bits) {
    if (bits >= 0 || !isFloating()) {
      return bits;
    }
    return bits ^ (type == Type.DOUBLE ? Long.MAX_VALUE : Integer.MAX_VALUE);
  }

  private byte[] stored(long bits) {
    ByteSink bytes = new ByteSink();
    bytes.writeNumber(bits, Long.BYTES);
    int width = type == Type.BOOLEAN ? 1 : type == Type.INT32 || type == Type.FLOAT ? 4 : 8;
    return Arrays.copyOf(bytes.array(), width);
  }

  /**
   * Compares byte by byte. The first byte has a sign in decimals, which alone have a fixed length.
   */
  private int compare(byte[] array, int start, int length, byte[] bound) {
    if (length > 0 && bound.length > 0 && array[start] != bound[0]) {
      return type == Type.FIXED_LEN_BYTE_ARRAY
          ? array[start] - bound[0]
          : Byte.compareUnsigned(array[start], bound[0]);
    }
    return Arrays.compareUnsigned(array, start, start + length, bound, 0, bound.length);
  }
}
