package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Decodes the hybrid of repeated runs and bit-packed groups that holds levels and indexes. */
final class RunDecoder {
  private final ByteBuffer words;
  private final int end;
  private final int width;
  private int position;
  private int left;
  private boolean packed;
  private int repeated;
  private long bit;

  /** Reads the rest of {@code data}, whose array has {@link Decompression#SLACK} at its end. */
  RunDecoder(ByteBuffer data, int width) {
    require(width >= 0 && width <= 32, "a bit width is out of range");
    this.words = ByteBuffer.wrap(data.array()).order(ByteOrder.LITTLE_ENDIAN);
    this.position = data.arrayOffset() + data.position();
    this.end = position + data.remaining();
    this.width = width;
  }

  /** Consumes levels in the deprecated packing, which fills bytes from the highest bit. */
  static RunDecoder ofLegacyPacking(ByteBuffer page, int width, int count) {
    long length = ((long) count * width + 7) / 8;
    require(count >= 0 && length <= page.remaining(), "a page has fewer values than it states");
    byte[] turned = new byte[(int) length + Decompression.SLACK];
    for (long from = 0; from < (long) count * width; from++) {
      int bit = (page.get(page.position() + (int) (from >>> 3)) >> (7 - (int) (from & 7))) & 1;
      long to = from / width * width + (width - 1 - from % width);
      turned[(int) (to >>> 3)] |= (byte) (bit << (int) (to & 7));
    }
    page.position(page.position() + (int) length);
    RunDecoder levels = new RunDecoder(ByteBuffer.wrap(turned, 0, (int) length), width);
    levels.packed = true;
    levels.left = count;
    return levels;
  }

  /** Returns how many bits the values from 0 to {@code max} need. */
  static int widthOf(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  /** Decodes {@code count} values, and returns how many of them equal {@code counted}. */
  int read(int[] target, int offset, int count, int counted) {
    int matches = 0;
    for (int stop = offset + count; offset < stop; ) {
      while (left == 0) {
        nextRun();
      }
      int step = Math.min(left, stop - offset);
      if (packed) {
        matches += unpack(target, offset, step, counted);
      } else {
        Arrays.fill(target, offset, offset + step, repeated);
        matches += repeated == counted ? step : 0;
      }
      left -= step;
      offset += step;
    }
    return matches;
  }

  private int unpack(int[] target, int offset, int count, int counted) {
    // Some writers cut the last group short, so only the values that are read must be there.
    require(bit + (long) count * width <= 8L * end, "a page has fewer values than it states");
    long mask = (1L << width) - 1;
    long at = bit;
    // One load of a word holds at least 56 bits of values.
    long word = 0;
    int loaded = 0;
    int matches = 0;
    for (int i = offset; i < offset + count; i++, at += width) {
      if (loaded < width) {
        word = words.getLong((int) (at >>> 3)) >>> (at & 7);
        loaded = 56;
      }
      int value = (int) (word & mask);
      word >>>= width;
      loaded -= width;
      target[i] = value;
      matches += value == counted ? 1 : 0;
    }
    bit = at;
    return matches;
  }

  private void nextRun() {
    long header = 0;
    for (int shift = 0, next = 0x80; (next & 0x80) != 0; shift += 7) {
      require(position < end && shift < 35, "a page has fewer values than it states");
      next = words.get(position++);
      header |= (long) (next & 0x7f) << shift;
    }
    long length = header >>> 1;
    packed = (header & 1) != 0;
    if (packed) {
      bit = 8L * position;
      position = (int) Math.min(end, position + length * width);
      length *= 8;
    } else {
      int bytes = (width + 7) / 8;
      require(bytes <= end - position, "a page has fewer values than it states");
      repeated = (int) (words.getLong(position) & ((1L << width) - 1));
      position += bytes;
    }
    left = (int) Math.min(length, Integer.MAX_VALUE);
  }
}
