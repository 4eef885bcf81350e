package dev.tidelog.internal.ingest.spelling;

import com.fasterxml.jackson.core.io.NumberInput;
import java.nio.charset.StandardCharsets;
import java.util.stream.DoubleStream;

/**
 * Reads numbers such as 12 and -0.25 from bytes, and holds the last one. What it takes, {@link
 * NumberText#plain} leaves as it is under a decimal point. It belongs to one thread.
 */
public final class UsualNumber {
  /** The most digits on either side of the point. A double holds each power of ten up to here. */
  public static final int MAX_DIGITS = 22;

  private static final int DIGITS_ANY_DOUBLE_HOLDS = 15;
  private static final long ZEROS = Words.repeated('0');
  private static final double[] TENS =
      DoubleStream.iterate(1, ten -> ten * 10).limit(MAX_DIGITS + 1).toArray();

  private final byte[] bytes;
  private int start;
  private int end;
  private boolean negative;

  /** All digits as one number, without the sign and the point. */
  private long digits;

  private int whole;
  private int scale;

  /** Each text must be followed by at least a word of the array. */
  public UsualNumber(byte[] bytes) {
    this.bytes = bytes;
  }

  /**
   * Returns whether the text is such a number, has no needless zero in front, and its digits fit a
   * long.
   */
  public boolean read(int from, int to) {
    boolean minus = bytes[from] == '-';
    int first = minus ? from + 1 : from;
    int point = to - first <= Long.BYTES ? readShort(first, to) : readLong(first, to);
    start = from;
    end = to;
    negative = minus;
    scale = Math.max(0, to - point - 1);
    whole = bytes[first] == '0' ? 0 : point - first;
    return point > first && scale <= MAX_DIGITS && (whole > 0 || point == first + 1);
  }

  /** Sets the digits, and returns where the point is, the end if there is none, or else -1. */
  private int readLong(int first, int to) {
    int point = to;
    long value = 0;
    for (int at = first; at < to; at++) {
      int digit = bytes[at] - '0';
      if (digit >= 0 && digit <= 9 && value <= Long.MAX_VALUE / 10) {
        value = value * 10 + digit;
        if (value < 0) {
          return -1;
        }
      } else if (bytes[at] == '.' && point == to && at + 1 < to) {
        point = at;
      } else {
        return -1;
      }
    }
    digits = value;
    return point;
  }

  /** Does the same for up to eight characters at once. */
  private int readShort(int first, int to) {
    if (to <= first) {
      return -1;
    }
    // The last digit goes to the highest byte, and the bytes before the first become zeros.
    long values = (Words.at(bytes, first) ^ ZEROS) << (Long.SIZE - Byte.SIZE * (to - first));
    long others = Words.aboveNine(values);
    int point = to;
    if (others != 0) {
      int after = Long.numberOfLeadingZeros(others) / Byte.SIZE;
      point = to - 1 - after;
      if (after == 0 || bytes[point] != '.' || (others & (others - 1)) != 0) {
        return -1;
      }
      long before = (others >>> 7) - 1;
      values = (values & ~(before << Byte.SIZE | 0xff)) | (values & before) << Byte.SIZE;
    }
    // Neighbours join into numbers of two digits, of four, and of eight.
    values = (values * 10 + (values >>> 8)) & 0x00ff00ff00ff00ffL;
    values = (values * 100 + (values >>> 16)) & 0x0000ffff0000ffffL;
    digits = (values * 10_000 + (values >>> 32)) & 0xffffffffL;
    return point;
  }

  /** The number of digits before the point, which is none in 0.5. */
  public int whole() {
    return whole;
  }

  /** The number of digits after the point. */
  public int scale() {
    return scale;
  }

  /** The number without its point. */
  public long unscaled() {
    return negative ? -digits : digits;
  }

  /** Whether {@link #toDouble} keeps every digit before the point. */
  public boolean fitsDouble() {
    return whole <= DIGITS_ANY_DOUBLE_HOLDS;
  }

  /** The nearest double. One division of two exact numbers gives it, where they are exact. */
  public double toDouble() {
    if (digits > 1L << 53) {
      return NumberInput.parseDouble(
          new String(bytes, start, end - start, StandardCharsets.ISO_8859_1), true);
    }
    double value = (double) digits / TENS[scale];
    return negative ? -value : value;
  }

  /** Whether {@link #toFloat} applies, since both of its operands are exact. */
  public boolean fitsFloat() {
    return digits < 1 << 24 && scale <= 10;
  }

  /** The nearest float. */
  public float toFloat() {
    float value = (float) digits / (float) TENS[scale];
    return negative ? -value : value;
  }

  /** Whether the nearest double certainly rounds back to these digits. If not, it still may. */
  public boolean surelySurvivesAsDouble() {
    if (whole + scale <= DIGITS_ANY_DOUBLE_HOLDS) {
      return true;
    }
    // The product and its rounding error are together exactly the double without its point.
    double nearest = Math.abs(toDouble());
    double product = nearest * TENS[scale];
    double error = Math.fma(nearest, TENS[scale], -product);
    return product < 0x1p63
        && Math.abs((double) ((long) product - digits) + (product - Math.floor(product)) + error)
            < 0.49;
  }
}
