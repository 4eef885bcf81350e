package dev.tidelog.internal.ingest;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** The narrowest type that holds every number of a column without losing a digit. */
final class NumberShape {
  private static final int DIGITS_ANY_LONG_HOLDS = 18;
  private static final int DIGITS_ANY_DOUBLE_HOLDS = 15;

  private boolean fractional;
  private boolean beyondLong;
  private boolean beyondDouble;
  private boolean onlyDouble;
  private int wholeDigits = 1;
  private int scale;

  /** Takes a number in the form that Java's parsers read. */
  void add(String plain) {
    if (plain.indexOf('E') >= 0 || plain.indexOf('e') >= 0) {
      BigDecimal number = new BigDecimal(plain);
      beyondDouble |= !survivesAsDouble(number);
      fractional = true;
      widen(number.precision() - number.scale(), number.scale());
      return;
    }
    int point = plain.indexOf('.');
    int whole = (point < 0 ? plain.length() : point) - (plain.charAt(0) == '-' ? 1 : 0);
    int fraction = point < 0 ? 0 : plain.length() - point - 1;
    widen(whole, fraction);
    fractional |= point >= 0;
    if (point < 0 && whole > DIGITS_ANY_LONG_HOLDS) {
      beyondLong |= new BigInteger(plain).bitLength() >= Long.SIZE;
    }
    if (whole + fraction > DIGITS_ANY_DOUBLE_HOLDS && !beyondDouble) {
      beyondDouble = !survivesAsDouble(new BigDecimal(plain));
    }
  }

  /** Notes NaN or an infinity. */
  void addNonFinite() {
    onlyDouble = true;
  }

  DataType type() {
    if (onlyDouble || (fractional && !beyondDouble)) {
      return beyondDouble ? PrimitiveType.STRING : PrimitiveType.DOUBLE;
    }
    if (!fractional && !beyondLong) {
      return PrimitiveType.LONG;
    }
    return wholeDigits + scale > DecimalType.MAX_PRECISION
        ? PrimitiveType.STRING
        : new DecimalType(DecimalType.MAX_PRECISION, scale);
  }

  private void widen(int whole, int fraction) {
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, fraction);
  }

  /** Whether the nearest double rounds back to the number, as it does if one was printed. */
  static boolean survivesAsDouble(BigDecimal number) {
    double nearest = number.doubleValue();
    if (Double.isInfinite(nearest)) {
      return false;
    }
    MathContext written =
        new MathContext(number.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
    return BigDecimal.valueOf(nearest).compareTo(number) == 0
        || new BigDecimal(nearest).round(written).compareTo(number) == 0;
  }
}
