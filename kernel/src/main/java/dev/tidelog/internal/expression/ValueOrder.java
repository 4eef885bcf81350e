package dev.tidelog.internal.expression;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Spark's order of values: NaN on top, the two zeros equal, text by its UTF-8 bytes. */
public final class ValueOrder {
  /** A bound just above every string that starts with a prefix. */
  public record AbovePrefix(String prefix) {}

  private ValueOrder() {}

  /** Compares two values of one type, two numbers of any types, or a date with a local time. */
  public static int compare(Object a, Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return numbers(x, y);
    } else if (a instanceof String x && b instanceof String y) {
      return strings(x, y);
    } else if (a instanceof Instant x && b instanceof Instant y) {
      return x.compareTo(y);
    } else if (a instanceof LocalDate x && b instanceof LocalDate y) {
      return x.compareTo(y);
    } else if (a instanceof Boolean x && b instanceof Boolean y) {
      return x.compareTo(y);
    } else if (a instanceof byte[] x && b instanceof byte[] y) {
      return Arrays.compareUnsigned(x, y);
    } else if (a instanceof AbovePrefix x && b instanceof String y) {
      return y.startsWith(x.prefix()) ? 1 : strings(x.prefix(), y);
    } else if (b instanceof AbovePrefix && a instanceof String) {
      return -Integer.signum(compare(b, a));
    }
    return local(a).compareTo(local(b));
  }

  public static boolean isFloating(@Nullable Object value) {
    return value instanceof Double || value instanceof Float;
  }

  static BigDecimal decimal(Number value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    return isFloating(value)
        ? BigDecimal.valueOf(value.doubleValue())
        : BigDecimal.valueOf(value.longValue());
  }

  private static LocalDateTime local(Object value) {
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  private static int numbers(Number a, Number b) {
    boolean decimal = a instanceof BigDecimal || b instanceof BigDecimal;
    if (!isFloating(a) && !isFloating(b)) {
      return decimal
          ? decimal(a).compareTo(decimal(b))
          : Long.compare(a.longValue(), b.longValue());
    }
    double x = a.doubleValue();
    double y = b.doubleValue();
    if (x != y) {
      return Double.compare(x, y);
    }
    // Past 2^53 many longs round to one double.
    if (decimal || Math.abs(x) < 0x1p53 || (isFloating(a) && isFloating(b))) {
      return 0;
    }
    return isFloating(a)
        ? new BigDecimal(x).compareTo(decimal(b))
        : decimal(a).compareTo(new BigDecimal(y));
  }

  private static int strings(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      char x = a.charAt(i);
      char y = b.charAt(i);
      if (x != y) {
        return rank(x) - rank(y);
      }
    }
    return a.length() - b.length();
  }

  /** In UTF-8, characters beyond the basic plane sort after all of it. */
  private static int rank(char c) {
    return Character.isSurrogate(c) ? c + 0x10000 : c;
  }
}
