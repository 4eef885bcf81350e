package dev.tidelog.internal.merge;

import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Objects;

/**
 * Finds rows by the hash of their keys. Unequal keys can share a hash, so the caller compares what
 * it finds.
 */
final class KeyIndex {
  static final int NONE = -1;
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final long NULL = 0x5851F42D4C957F2DL;

  /** How a key is hashed, so that values which SQL holds equal agree whatever their types. */
  enum Form {
    /** Equal values have equal bits or bytes. */
    STORED,
    FLOATING,
    DECIMAL;

    static Form of(DataType one, DataType other) {
      if (TypeRules.isFloating(one) || TypeRules.isFloating(other)) {
        return FLOATING;
      }
      boolean decimal = one instanceof DecimalType || other instanceof DecimalType;
      return decimal && !(one.equals(other) && NumberVector.holds(one)) ? DECIMAL : STORED;
    }
  }

  private final long[] hashes;

  /** For each distinct hash, one more than the first row that has it. */
  private final int[] slots;

  private final int[] next;
  private final int shift;

  /** Indexes some rows, given the hashes of all. */
  KeyIndex(long[] hashes, BitSet rows) {
    int count = rows.cardinality();
    // A small index is kept sparse, since most probes of it miss.
    int capacity = Integer.highestOneBit(Math.max(1, count)) * (count < 1 << 16 ? 16 : 4);
    this.hashes = hashes;
    this.slots = new int[capacity];
    this.next = new int[hashes.length];
    this.shift = Long.numberOfLeadingZeros(capacity - 1);
    for (int row = rows.length() - 1; row >= 0; row = rows.previousSetBit(row - 1)) {
      int slot = slotOf(hashes[row]);
      next[row] = slots[slot] - 1;
      slots[slot] = row + 1;
    }
  }

  private int slotOf(long hash) {
    int slot = (int) (hash >>> shift);
    while (slots[slot] != 0 && hashes[slots[slot] - 1] != hash) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  /** Returns the first row with a hash, or {@link #NONE}. */
  int first(long hash) {
    return slots[slotOf(hash)] - 1;
  }

  /** Returns the next row with the same hash, or {@link #NONE}. */
  int next(int row) {
    return next[row];
  }

  /** Folds one more key column into the hash of each row. */
  static void mix(long[] hashes, Vector values, Form form) {
    if (form == Form.STORED
        && values instanceof NumberVector numbers
        && !values.hasNull(0, hashes.length)) {
      long[] bits = numbers.bits();
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = mix(hashes[row], bits[row]);
      }
    } else {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = mix(hashes[row], values.isNull(row) ? NULL : hash(values, row, form));
      }
    }
  }

  private static long mix(long hash, long value) {
    long mixed = (hash ^ value) * MIX;
    return (mixed ^ (mixed >>> 32)) * MIX;
  }

  private static long hash(Vector values, int row, Form form) {
    if (form == Form.STORED) {
      return values instanceof BytesVector bytes
          ? hash(bytes.array(row), bytes.start(row), bytes.length(row))
          : ((NumberVector) values).bits()[row];
    }
    Number number = (Number) Objects.requireNonNull(values.get(row));
    if (form == Form.FLOATING) {
      // Adding zero makes -0.0 positive.
      return Double.doubleToLongBits(number.doubleValue() + 0.0);
    }
    BigDecimal exact =
        (number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue()))
            .stripTrailingZeros();
    return mix(exact.hashCode(), exact.unscaledValue().longValue());
  }

  private static long hash(byte[] array, int start, int length) {
    long hash = length;
    long word = 0;
    for (int i = 0; i < length; i++) {
      word = word << Byte.SIZE | (array[start + i] & 0xff);
      if (i % Long.BYTES == Long.BYTES - 1) {
        hash = mix(hash * MIX, word);
        word = 0;
      }
    }
    return mix(hash * MIX, word);
  }
}
