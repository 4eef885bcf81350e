package dev.tidelog.internal.parquet;

import dev.tidelog.internal.column.BytesVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** The distinct values of a column chunk in their plain encoding, each with its index. */
final class Dictionary {
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Values that collide this often were made to, and are cheaper to write plain. */
  private static final int MAX_PROBES = 256;

  private static final int SPARSE_UP_TO = 1024;

  /** The bits of an index in the note on a shared value. A larger index gets no note. */
  private static final int INDEX_BITS = 22;

  private static final AtomicLong MADE = new AtomicLong();

  /** This plus an index is the note that is left on a shared value. */
  private final long mark = MADE.incrementAndGet() << INDEX_BITS;

  private final ByteSink plain = new ByteSink();

  /** A number itself, or the hash of a byte string. */
  private long[] keys = new long[16];

  private int[] ends = new int[16];

  /** An open-addressing table of indexes plus one. */
  private int[] slots = new int[32];

  private int size;
  private boolean congested;

  int size() {
    return size;
  }

  ByteSink plain() {
    return plain;
  }

  boolean isCongested() {
    return congested;
  }

  int heapBytes() {
    return plain.size() + keys.length * 12 + slots.length * Integer.BYTES;
  }

  /** Returns the numbers in the order of their indexes. The array is longer than they are many. */
  long[] numbers() {
    return keys;
  }

  /** Puts the indexes of some numbers into {@code target}, and adds those that are new. */
  void lookUp(long[] values, int from, int to, int width, int[] target, int offset) {
    for (int at = from; at < to; ) {
      at = lookUpAtHome(values, at, to, target, offset - from);
      if (at < to) {
        target[offset - from + at] = indexOf(values[at], width);
        at++;
      }
    }
  }

  /** Goes on for as long as each number is in its first slot, and returns where it stopped. */
  private int lookUpAtHome(long[] values, int from, int to, int[] target, int shift) {
    int[] table = slots;
    long[] known = keys;
    for (int at = from; at < to; at++) {
      long value = values[at];
      int index = table[home(value, table.length)] - 1;
      if (index < 0 || known[index] != value) {
        return at;
      }
      target[shift + at] = index;
    }
    return to;
  }

  /**
   * Puts the indexes of byte strings into {@code target} for as long as they are shared values that
   * were met before, and returns where it stopped. So a value that comes from another file's
   * dictionary is hashed once, and not for each row.
   */
  int recall(BytesVector values, int from, int to, int[] target, int offset) {
    for (int at = from; at < to; at++) {
      BytesVector.Shared shared = values.shared(at);
      long index = shared == null ? -1 : shared.written ^ mark;
      if (index >>> INDEX_BITS != 0) {
        return at;
      }
      target[offset - from + at] = (int) index;
    }
    return to;
  }

  /** Returns a byte string's index, which is the old {@link #size} if the string is new. */
  int indexOf(BytesVector values, int at) {
    int index = indexOf(values.array(at), values.start(at), values.length(at));
    BytesVector.Shared shared = values.shared(at);
    if (shared != null && index >>> INDEX_BITS == 0) {
      shared.written = mark | index;
    }
    return index;
  }

  /** Returns a number's index, which is the old {@link #size} if the number is new. */
  int indexOf(long bits, int width) {
    int slot = home(bits, slots.length);
    for (int probes = 0; slots[slot] != 0; slot = next(slot, probes++)) {
      if (keys[slots[slot] - 1] == bits) {
        return slots[slot] - 1;
      }
    }
    plain.writeNumber(bits, width);
    return insert(slot, bits);
  }

  private int indexOf(byte[] array, int offset, int length) {
    long hash = hash(array, offset, length);
    int slot = home(hash, slots.length);
    for (int probes = 0; slots[slot] != 0; slot = next(slot, probes++)) {
      int index = slots[slot] - 1;
      if (keys[index] == hash && holds(index, array, offset, length)) {
        return index;
      }
    }
    plain.writeWithLength(array, offset, length);
    return insert(slot, hash);
  }

  private boolean holds(int index, byte[] array, int offset, int length) {
    byte[] known = plain.array();
    int start = startOf(index) + Integer.BYTES;
    if (ends[index] - start != length) {
      return false;
    } else if (length < Long.BYTES || length > 2 * Long.BYTES) {
      return Arrays.equals(known, start, start + length, array, offset, offset + length);
    }
    int last = length - Long.BYTES;
    return (long) WORDS.get(known, start) == (long) WORDS.get(array, offset)
        && (long) WORDS.get(known, start + last) == (long) WORDS.get(array, offset + last);
  }

  private static long hash(byte[] array, int offset, int length) {
    int end = offset + length;
    long hash = length * MIX;
    for (int at = offset; at < end - Long.BYTES; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) WORDS.get(array, at)) * MIX, 29);
    }
    // The last word may overlap the one before it.
    long last = length >= Long.BYTES ? (long) WORDS.get(array, end - Long.BYTES) : 0;
    for (int at = offset; length < Long.BYTES && at < end; at++) {
      last = last << Byte.SIZE | (array[at] & 0xff);
    }
    return Long.rotateLeft((hash ^ last) * MIX, 29);
  }

  void writePlain(int index, ByteSink out) {
    out.write(plain.array(), startOf(index), ends[index] - startOf(index));
  }

  private int startOf(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  private static int home(long key, int slotCount) {
    return (int) (((key ^ (key >>> 32)) * MIX) >>> 40) & (slotCount - 1);
  }

  private int next(int slot, int probes) {
    congested |= probes > MAX_PROBES;
    return (slot + 1) & (slots.length - 1);
  }

  private int insert(int slot, long key) {
    keys[size] = key;
    ends[size] = plain.size();
    slots[slot] = ++size;
    if (size == keys.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    keys = Arrays.copyOf(keys, size * 2);
    ends = Arrays.copyOf(ends, size * 2);
    // A small table can afford to be sparse, which spares most second probes.
    slots = new int[size * (size <= SPARSE_UP_TO ? 16 : 4)];
    for (int index = 0; index < size; index++) {
      int free = home(keys[index], slots.length);
      while (slots[free] != 0) {
        free = next(free, 0);
      }
      slots[free] = index + 1;
    }
  }
}
