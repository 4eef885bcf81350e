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
      if (size + count > values.length) {
        values = Arrays.copyOf(values, Math.max(size + count, size + size / 2 + 16));
      }
      if (uniform) {
        Arrays.fill(values, 0, size, first);
        uniform = false;
      }
      Arrays.fill(values, size, size + count, value);
    }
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
    int packedFrom = 0;
    for (int at = 0; at < size; ) {
      int end = at + 1;
      while (end < size && values[end] == values[at]) {
        end++;
      }
      if (end - at < GROUP) {
        at += GROUP;
      } else {
        pack(packedFrom, at, width, out);
        repeat(values[at], end - at, width, out);
        at = end;
        packedFrom = end;
      }
    }
    pack(packedFrom, size, width, out);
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
    long pending = 0;
    int bits = 0;
    for (int i = from; i < from + groups * GROUP; i++) {
      pending |= (long) (i < to ? values[i] : 0) << bits;
      bits += width;
      if (bits >= Integer.SIZE) {
        out.writeNumber(pending, Integer.BYTES);
        pending >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    out.writeNumber(pending, bits / 8);
  }
}
