package dev.tidelog.internal.ingest.spelling;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches text eight bytes at a time. A result has the top bit set in each byte that was found.
 */
public final class Words {
  public static final long TOP_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = ~TOP_BITS;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  public static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** Returns a word of eight equal ASCII characters. */
  public static long repeated(char c) {
    return c * 0x0101010101010101L;
  }

  public static long equal(long word, long repeated) {
    return below(word ^ repeated, 1);
  }

  /** Finds the bytes that are less than a limit of at most 128. */
  private static long below(long word, int limit) {
    return ~(((word & LOW_BITS) + repeated((char) (0x80 - limit))) | word | LOW_BITS);
  }

  /** Finds the bytes that are above 9. */
  static long aboveNine(long values) {
    return ~below(values, 10) & TOP_BITS;
  }

  /** Returns the position of the next byte that is one of two, or less than a space. */
  public static int find(byte[] bytes, int from, long one, long other) {
    for (int at = from; ; at += Long.BYTES) {
      long word = at(bytes, at);
      long found = equal(word, one) | equal(word, other) | below(word, ' ');
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }
}
