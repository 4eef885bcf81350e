package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.nio.ByteBuffer;

/**
 * One stream of integers in the DELTA_BINARY_PACKED encoding: a first value, then blocks of
 * differences. Apache's decoder for it lies in a jar that does not work on the module path.
 */
final class DeltaIntegers {
  private static final int MAX_BLOCK_VALUES = 1 << 20;

  private final long[] values;
  private int next;

  /** Decodes the whole stream, since another may start where it ends. */
  DeltaIntegers(ByteBuffer page, int most) {
    long block = unsigned(page);
    long miniBlocks = unsigned(page);
    long count = unsigned(page);
    require(
        block <= MAX_BLOCK_VALUES
            && miniBlocks > 0
            && miniBlocks <= block
            && block % (miniBlocks * Byte.SIZE) == 0,
        "bad delta blocks");
    require(count >= 0 && count <= most, "a page has more values than it states");
    MalformedParquetException.requireRoom(count * Long.BYTES, "a page");
    values = new long[(int) count];
    long first = signed(page);
    if (count > 0) {
      values[0] = first;
    }
    int size = (int) (block / miniBlocks);
    byte[] widths = new byte[(int) miniBlocks];
    for (int at = 1; at < count; ) {
      long least = signed(page);
      page.get(widths);
      for (int i = 0; i < widths.length && at < count; i++, at += size) {
        require(widths[i] >= 0 && widths[i] <= Long.SIZE, "a bit width is out of range");
        unpack(page, widths[i], least, at, Math.min(values.length, at + size));
        // Some writers cut the last miniblock short.
        page.position(Math.min(page.limit(), page.position() + size / Byte.SIZE * widths[i]));
      }
    }
  }

  long next() {
    return values[next++];
  }

  private void unpack(ByteBuffer page, int width, long least, int from, int to) {
    long bit = (long) Byte.SIZE * page.position();
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    for (int i = from; i < to; i++, bit += width) {
      long delta = 0;
      for (int got = 0; got < width; ) {
        int skipped = (int) (bit + got) & 7;
        delta |= (long) ((page.get((int) ((bit + got) >>> 3)) & 0xff) >>> skipped) << got;
        got += Byte.SIZE - skipped;
      }
      values[i] = values[i - 1] + least + (delta & mask);
    }
  }

  private static long unsigned(ByteBuffer page) {
    long value = 0;
    for (int shift = 0, part = 0x80; (part & 0x80) != 0; shift += 7) {
      require(shift < Long.SIZE, "a number is too long");
      part = page.get();
      value |= (long) (part & 0x7f) << shift;
    }
    return value;
  }

  private static long signed(ByteBuffer page) {
    long zigzag = unsigned(page);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
