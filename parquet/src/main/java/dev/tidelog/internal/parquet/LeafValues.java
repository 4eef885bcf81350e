package dev.tidelog.internal.parquet;

import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.DataType;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A leaf's values as they are stored: the bits of numbers, or the slices of a {@link BytesVector}.
 */
final class LeafValues {

  long[] bits;
  @Nullable Object[] sources;
  private final boolean slices;

  LeafValues(ParquetNode leaf, int capacity) {
    this(leaf.holdsBytes(), new long[capacity], new Object[leaf.holdsBytes() ? capacity : 0]);
  }

  private LeafValues(boolean slices, long[] bits, @Nullable Object[] sources) {
    this.slices = slices;
    this.bits = bits;
    this.sources = sources;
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
    bits[index] = BytesVector.slice(start, length);
  }

  /** Sets the values from {@code offset} on to those that a dictionary has at some indexes. */
  void gather(int offset, LeafValues dictionary, int[] indexes, int count) {
    gather(bits, offset, dictionary.bits, indexes, count);
    if (slices) {
      gather(sources, offset, dictionary.sources, indexes, count);
    }
  }

  private static void gather(long[] target, int offset, long[] known, int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      target[offset + i] = known[indexes[i]];
    }
  }

  private static void gather(
      @Nullable Object[] target, int offset, @Nullable Object[] known, int[] indexes, int count) {
    for (int i = 0; i < count; i++) {
      target[offset + i] = known[indexes[i]];
    }
  }

  /** Returns the lengths of some byte strings together, and 0 for numbers. */
  long bytes(int from, int to) {
    long bytes = 0;
    for (int i = from; slices && i < to; i++) {
      bytes += (int) bits[i];
    }
    return bytes;
  }

  LeafValues copy(int from, int to) {
    return new LeafValues(
        slices,
        Arrays.copyOfRange(bits, from, to),
        slices ? Arrays.copyOfRange(sources, from, to) : sources);
  }

  /** Prepares these values to be a dictionary, to which many rows will refer. */
  void share() {
    for (int i = 0; i < sources.length; i++) {
      sources[i] = new BytesVector.Shared((byte[]) Objects.requireNonNull(sources[i]));
    }
  }

  /** Returns the first {@code count} values, moved apart to the positions that are not null. */
  Vector toVector(DataType type, int count, boolean @Nullable [] nulls) {
    int size = nulls == null ? count : nulls.length;
    reserve(size);
    for (int to = size - 1, from = count - 1; nulls != null && from < to; to--) {
      bits[to] = nulls[to] ? 0 : bits[from];
      if (slices) {
        sources[to] = nulls[to] ? null : sources[from];
      }
      from -= nulls[to] ? 0 : 1;
    }
    return slices
        ? new BytesVector(type, size, sources, bits, nulls)
        : new NumberVector(type, size, bits, nulls);
  }
}
