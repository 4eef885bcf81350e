package dev.tidelog.internal.parquet;

import java.util.Arrays;

/**
 * Gathers a page's levels or dictionary indexes, and encodes them as repeated runs and bit-packed
 * groups. As long as all are equal, which is usual for levels, it only counts them.
 */
final class RunEncoder {
  private static final int GROUP = 8;

  private int[] values = {};
  private int size;
  private int first;
  private boolean uniform = true;

  int size() {
    return size;
  }

  int get(int index) {
    return uniform ? first : values[index];
  }

  boolean isUniform() {
    return uniform;
  }

  int heapBytes() {
    return uniform ? 0 : size * Integer.BYTES;
  }

  void add(int value) {
    if (uniform && value == first) {
      size++;
    } else if (!uniform && size < values.length) {
      values[size++] = value;
    } else {
      add(value, 1);
    }
  }

  void add(int value, int count) {
    if (size == 0) {
      first = value;
    }
    if (!uniform || value != first) {
      Arrays.fill(room(count), size, size + count, value);
    }
    size += count;
  }

  /**
   * Returns the array, with room for so many values from {@link #size} on. Those that the caller
   * puts there count once it has called {@link #added}.
   */
  int[] room(int count) {
    if (size + count > values.length) {
      values = Arrays.copyOf(values, Math.max(size + count, size + size / 2 + 16));
    }
    if (uniform) {
      Arrays.fill(values, 0, size, first);
      uniform = false;
    }
    return values;
  }

  void added(int count) {
    size += count;
  }

  void clear() {
    size = 0;
    uniform = true;
  }

  void encode(int width, ByteSink out) {
    if (uniform) {
      repeat(first, size, width, out);
      return;
    }
    for (int at = 0; at < size; ) {
      int run = nextRun(at);
      pack(at, run, width, out);
      at = endOfRun(run);
      if (run < size) {
        repeat(values[run], at - run, width, out);
      }
    }
  }

  /** Returns the start of the next group whose values are all equal, or else the end. */
  private int nextRun(int from) {
    for (int at = from; at + GROUP <= size; at += GROUP) {
      int differences = 0;
      for (int i = 1; i < GROUP && differences == 0; i++) {
        differences = values[at + i] ^ values[at];
      }
      if (differences == 0) {
        return at;
      }
    }
    return size;
  }

  private int endOfRun(int start) {
    int end = start;
    while (end < size && values[end] == values[start]) {
      end++;
    }
    return end;
  }

  private static void repeat(int value, int count, int width, ByteSink out) {
    if (count > 0) {
      out.writeVarInt(count << 1);
      out.writeNumber(value, (width + 7) / 8);
    }
  }

  private void pack(int from, int to, int width, ByteSink out) {
    int groups = (to - from + GROUP - 1) / GROUP;
    if (groups == 0) {
      return;
    }
    out.writeVarInt(groups << 1 | 1);
    out.writeBits(values, from, to, width, groups * width);
  }
}
