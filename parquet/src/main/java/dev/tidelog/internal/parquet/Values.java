package dev.tidelog.internal.parquet;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A leaf's values as they are stored. A number is its bits. A byte string is a slice of a page,
 * whose start and length are packed into the bits, so nothing is copied until someone asks for it.
 */
final class Values {
  /** The bits of a slice whose source is the finished value, shared through a dictionary. */
  static final long DECODED = -1;

  long[] bits;
  @Nullable Object[] sources;
  private final boolean slices;

  Values(ParquetNode leaf, int capacity) {
    slices = leaf.holdsBytes();
    bits = new long[capacity];
    sources = new Object[slices ? capacity : 0];
  }

  void reserve(int capacity) {
    if (capacity > bits.length) {
      bits = Arrays.copyOf(bits, Math.max(capacity, bits.length + bits.length / 2));
      if (slices) {
        sources = Arrays.copyOf(sources, bits.length);
      }
    }
  }

  void setSlice(int index, byte[] source, int start, int length) {
    sources[index] = source;
    bits[index] = (long) start << 32 | length;
  }

  /** Moves the first {@code count} values apart, to the positions that are not null. */
  void spread(int count, boolean[] nulls) {
    reserve(nulls.length);
    for (int to = nulls.length - 1, from = count - 1; from >= 0 && from < to; to--) {
      if (!nulls[to]) {
        bits[to] = bits[from];
        if (slices) {
          sources[to] = sources[from];
        }
        from--;
      }
    }
  }
}
