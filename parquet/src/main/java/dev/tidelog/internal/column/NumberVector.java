package dev.tidelog.internal.column;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Values of 64 bits each: booleans as 0 and 1, whole numbers, the bits of floating numbers, dates
 * in days, timestamps in microseconds, and the unscaled value of decimals of up to 18 digits.
 */
public final class NumberVector extends Vector {
  public static final int MAX_DECIMAL_DIGITS = 18;
  private static final long MICROS = 1_000_000;

  private final long[] bits;

  /** Takes the arrays over. */
  public NumberVector(DataType type, int size, long[] bits, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.bits = bits;
  }

  /** Tells whether a type's values are kept in this form. */
  public static boolean holds(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.precision() <= MAX_DECIMAL_DIGITS
        : isIntegral(type)
            || type == PrimitiveType.BOOLEAN
            || type == PrimitiveType.FLOAT
            || type == PrimitiveType.DOUBLE;
  }

  /** Tells whether a type's bits are a count: of ones, months, days or microseconds. */
  public static boolean isIntegral(DataType type) {
    return type instanceof IntervalType
        || (type instanceof PrimitiveType primitive
            && switch (primitive) {
              case BYTE, SHORT, INTEGER, LONG, DATE, TIMESTAMP, TIMESTAMP_NTZ -> true;
              default -> false;
            });
  }

  /** Returns the array itself, which must not be changed. Positions of nulls hold anything. */
  public long[] bits() {
    return bits;
  }

  @Override
  public @Nullable Object get(int index) {
    if (isNull(index)) {
      return null;
    }
    long value = bits[index];
    if (type() instanceof IntervalType interval) {
      return interval == IntervalType.YEAR_MONTH
          ? Period.ofMonths((int) value).normalized()
          : Duration.of(value, ChronoUnit.MICROS);
    }
    if (!(type() instanceof PrimitiveType primitive)) {
      return BigDecimal.valueOf(value, ((DecimalType) type()).scale());
    }
    return switch (primitive) {
      case BOOLEAN -> Boolean.valueOf(value != 0);
      case BYTE -> Byte.valueOf((byte) value);
      case SHORT -> Short.valueOf((short) value);
      case INTEGER -> Integer.valueOf((int) value);
      case FLOAT -> Float.valueOf(Float.intBitsToFloat((int) value));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(value));
      case DATE -> LocalDate.ofEpochDay(value);
      case TIMESTAMP -> Instant.ofEpochSecond(Math.floorDiv(value, MICROS), nanos(value));
      case TIMESTAMP_NTZ ->
          LocalDateTime.ofEpochSecond(Math.floorDiv(value, MICROS), nanos(value), ZoneOffset.UTC);
      default -> Long.valueOf(value);
    };
  }

  private static int nanos(long micros) {
    return (int) Math.floorMod(micros, MICROS) * 1000;
  }

  /** Returns the bits of a value that has exactly its type's Java class. */
  public static long bitsOf(DataType type, Object value) {
    if (type instanceof IntervalType interval) {
      return interval == IntervalType.YEAR_MONTH
          ? Math.toIntExact(((Period) value).toTotalMonths())
          : micros(Instant.EPOCH.plus((Duration) value));
    }
    if (!(type instanceof PrimitiveType primitive)) {
      return unscaled((BigDecimal) value, (DecimalType) type).longValueExact();
    }
    return switch (primitive) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case BYTE -> (Byte) value;
      case SHORT -> (Short) value;
      case INTEGER -> (Integer) value;
      case FLOAT -> Float.floatToRawIntBits((Float) value);
      case DOUBLE -> Double.doubleToRawLongBits((Double) value);
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> micros((Instant) value);
      case TIMESTAMP_NTZ -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      default -> (Long) value;
    };
  }

  private static long micros(Instant time) {
    long seconds = time.getEpochSecond();
    long micros = time.getNano() / 1000;
    // Borrowing a second keeps the product in range for the earliest values.
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, MICROS), micros - MICROS)
        : Math.addExact(Math.multiplyExact(seconds, MICROS), micros);
  }

  /**
   * Returns a decimal's digits at its type's scale. The precision is checked when it is written.
   */
  static BigDecimal unscaled(BigDecimal number, DecimalType type) {
    // Rescaling a number such as 1e999999999 would take all memory.
    if (number.signum() != 0 && Math.abs((long) number.precision() - number.scale()) > 100) {
      throw new ArithmeticException(number + " does not fit " + type);
    }
    return number.setScale(type.scale()).scaleByPowerOfTen(type.scale());
  }

  @Override
  public boolean getBoolean(int index) {
    return (type() == PrimitiveType.BOOLEAN && !isNull(index))
        ? bits[index] != 0
        : super.getBoolean(index);
  }

  @Override
  public long getLong(int index) {
    return isIntegral(type()) && !isNull(index) ? bits[index] : super.getLong(index);
  }

  @Override
  public double getDouble(int index) {
    if (type() == PrimitiveType.DOUBLE && !isNull(index)) {
      return Double.longBitsToDouble(bits[index]);
    }
    return type() == PrimitiveType.FLOAT && !isNull(index)
        ? Float.intBitsToFloat((int) bits[index])
        : super.getDouble(index);
  }

  @Override
  public Vector select(int... positions) {
    long[] selected = new long[positions.length];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = bits[positions[i]];
    }
    return new NumberVector(type(), selected.length, selected, nullsAt(positions));
  }

  @Override
  boolean isSameValue(int one, int other) {
    return bits[one] == bits[other];
  }
}
