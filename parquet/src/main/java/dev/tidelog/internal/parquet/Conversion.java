package dev.tidelog.internal.parquet;

import static java.util.Objects.requireNonNull;

import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a leaf's stored values become Java values. {@link Conversions} picks one. */
sealed interface Conversion {
  /** Returns the column for the first {@code count} values, which it takes over. */
  Vector vector(Values values, int count, boolean @Nullable [] nulls);

  /** Tells whether values no longer need their page once {@link #decodeNow} has run. */
  default boolean canDecodeNow() {
    return true;
  }

  /** Makes the objects at once: for a dictionary, or for a reader that will want them all. */
  default void decodeNow(Values values, int from, int to) {}

  /**
   * For numbers.
   *
   * @param adjust changes the unit or checks the range while the batch is read, so it may fail
   * @param box makes the object when it is asked for, and must not fail
   * @param whole whether the adjusted bits are themselves the value
   */
  record FromBits(@Nullable LongUnaryOperator adjust, LongFunction<Object> box, boolean whole)
      implements Conversion {
    @Override
    public Vector vector(Values values, int count, boolean @Nullable [] nulls) {
      if (adjust != null) {
        for (int i = 0; i < count; i++) {
          values.bits[i] = adjust.applyAsLong(values.bits[i]);
        }
      }
      if (nulls != null) {
        values.spread(count, nulls);
      }
      return whole ? new Integers(values.bits, box, nulls) : new Numbers(values.bits, box, nulls);
    }
  }

  /** Makes a value of a slice of a page. */
  @FunctionalInterface
  interface SliceDecoder {
    Object decode(byte[] page, int start, int length);
  }

  /**
   * For byte strings.
   *
   * @param immutable whether rows can share one object
   */
  record FromBytes(SliceDecoder decoder, boolean immutable) implements Conversion {
    @Override
    public Vector vector(Values values, int count, boolean @Nullable [] nulls) {
      if (nulls != null) {
        values.spread(count, nulls);
      }
      return new Vector(nulls) {
        @Override
        public @Nullable Object get(int index) {
          return isNull(index) ? null : decode(values, index);
        }
      };
    }

    @Override
    public boolean canDecodeNow() {
      return immutable;
    }

    @Override
    public void decodeNow(Values values, int from, int to) {
      for (int i = from; immutable && i < to; i++) {
        values.sources[i] = decode(values, i);
        values.bits[i] = Values.DECODED;
      }
    }

    private Object decode(Values values, int index) {
      long slice = values.bits[index];
      Object source = requireNonNull(values.sources[index]);
      return slice == Values.DECODED
          ? source
          : decoder.decode((byte[]) source, (int) (slice >>> 32), (int) slice);
    }
  }

  /** A column of values that are kept as 64 bits each. */
  class Numbers extends Vector {
    final long[] bits;
    private final LongFunction<Object> box;

    Numbers(long[] bits, LongFunction<Object> box, boolean @Nullable [] nulls) {
      super(nulls);
      this.bits = bits;
      this.box = box;
    }

    @Override
    public final @Nullable Object get(int index) {
      return isNull(index) ? null : box.apply(bits[index]);
    }
  }

  /** A column of whole numbers, which can be read without boxing. */
  final class Integers extends Numbers {
    Integers(long[] bits, LongFunction<Object> box, boolean @Nullable [] nulls) {
      super(bits, box, nulls);
    }

    @Override
    public long getLong(int index, long otherwise) {
      return isNull(index) ? otherwise : bits[index];
    }
  }
}
