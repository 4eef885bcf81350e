package dev.tidelog.internal.ingest.source;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches text eight bytes at a time. A result has the top bit set in each byte that was found.
 */
final class Words {
  static final long TOP_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = ~TOP_BITS;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** Returns a word of eight equal ASCII characters. */
  static long repeated(char c) {
    return c * 0x0101010101010101L;
  }

  static long equal(long word, long repeated) {
    return below(word ^ repeated, 1);
  }

  /** Finds the bytes that are less than a limit of at most 128. */
  static long below(long word, int limit) {
    return ~(((word & LOW_BITS) + repeated((char) (0x80 - limit))) | word | LOW_BITS);
  }

  /** Returns the position of the next byte that is one of two, or less than a space. */
  static int find(byte[] bytes, int from, long one, long other) {
    for (int at = from; ; at += Long.BYTES) {
      long word = at(bytes, at);
      long found = equal(word, one) | equal(word, other) | below(word, ' ');
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /** The array must hold whole words. */
  static boolean areAscii(byte[] bytes) {
    long all = 0;
    for (int i = 0; i < bytes.length; i += Long.BYTES) {
      all |= at(bytes, i);
    }
    return (all & TOP_BITS) == 0;
  }
}
