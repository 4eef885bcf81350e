package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The lossless conversions of single values. Times are the exception: they keep whole microseconds.
 */
final class ValueConversions {
  private static final Duration LONGEST_INTERVAL = Duration.of(Long.MAX_VALUE, ChronoUnit.MICROS);

  private static final long MAX_SECONDS = Long.MAX_VALUE / 1_000_000 - 1;
  private static final List<Class<?>> READY =
      List.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          String.class);

  private ValueConversions() {}

  static Object fit(Object value, DataType type, String name) {
    Object fitted;
    try {
      fitted =
          type instanceof DecimalType decimal
              ? decimal(value, decimal)
              : type instanceof IntervalType interval
                  ? interval(value, interval)
                  : primitive(value, (PrimitiveType) type);
    } catch (ArithmeticException | NumberFormatException outOfRange) {
      fitted = null;
    }
    if (fitted == null) {
      throw misfit(value, type, name);
    }
    return fitted;
  }

  /** Returns the class whose every value fits a type as it is, if there is one. */
  static @Nullable Class<?> readyClass(DataType type) {
    return READY.stream()
        .filter(values -> TypeRules.ofClass(values) == type)
        .findFirst()
        .orElse(null);
  }

  static <T> T expect(Class<T> kind, Object value, DataType type, String name) {
    if (!kind.isInstance(value)) {
      throw misfit(value, type, name);
    }
    return kind.cast(value);
  }

  /** Applies Spark's rule for char and varchar: only trailing blanks may be cut off. */
  static String sized(String text, TypeRules.DeclaredLength declared, String name) {
    if (text.codePointCount(0, text.length()) <= declared.length()) {
      return text;
    }
    int end = text.offsetByCodePoints(0, declared.length());
    if (text.chars().skip(end).anyMatch(c -> c != ' ')) {
      throw Refusals.invalid(
          "The value %s is longer than the %s characters of the column %s. Shorten it.",
          Refusals.quote(text), declared.length(), name);
    }
    return text.substring(0, end);
  }

  private static @Nullable Object primitive(Object value, PrimitiveType type) {
    return switch (type) {
      case BOOLEAN -> value instanceof Boolean ? value : null;
      case BYTE -> value instanceof Byte ? value : Byte.valueOf(exact(value).byteValueExact());
      case SHORT -> value instanceof Short ? value : Short.valueOf(exact(value).shortValueExact());
      case INTEGER ->
          value instanceof Integer ? value : Integer.valueOf(exact(value).intValueExact());
      case LONG -> value instanceof Long ? value : Long.valueOf(exact(value).longValueExact());
      case FLOAT -> value instanceof Float ? value : floating(value, Number::floatValue);
      case DOUBLE -> value instanceof Double ? value : floating(value, Number::doubleValue);
      case STRING -> value instanceof String ? value : null;
      case BINARY -> value instanceof byte[] ? value : null;
      case DATE ->
          value instanceof LocalDate date && Math.abs(date.toEpochDay()) <= Integer.MAX_VALUE
              ? value
              : null;
      case TIMESTAMP -> instant(value instanceof OffsetDateTime time ? time.toInstant() : value);
      case TIMESTAMP_NTZ -> local(value instanceof LocalDate date ? date.atStartOfDay() : value);
      case VARIANT -> value instanceof Variant ? value : null;
      case VOID -> null;
    };
  }

  private static @Nullable Object interval(Object value, IntervalType type) {
    if (type == IntervalType.YEAR_MONTH) {
      return value instanceof Period span && span.equals(span.withDays(0))
          ? Period.ofMonths(Math.toIntExact(span.toTotalMonths())).normalized()
          : null;
    }
    return value instanceof Duration span && span.abs().compareTo(LONGEST_INTERVAL) <= 0
        ? span.truncatedTo(ChronoUnit.MICROS)
        : null;
  }

  private static @Nullable Object instant(Object value) {
    if (!(value instanceof Instant time) || Math.abs(time.getEpochSecond()) > MAX_SECONDS) {
      return null;
    }
    return TypeRules.asStored(time);
  }

  private static @Nullable Object local(Object value) {
    return value instanceof LocalDateTime time
            && Math.abs(time.toEpochSecond(ZoneOffset.UTC)) <= MAX_SECONDS
        ? TypeRules.asStored(time)
        : null;
  }

  /** Accepts a number that converts exactly, or that still prints the same, as 0.1 does. */
  private static @Nullable Object floating(Object value, UnaryOperator<Number> convert) {
    if (!(value instanceof Number number)) {
      return null;
    }
    Number converted = convert.apply(number);
    boolean same =
        !(value instanceof BigDecimal || value instanceof BigInteger)
            && ValueOrder.compare(number, converted) == 0;
    return same || exact(number).compareTo(exact(converted)) == 0 ? converted : null;
  }

  private static @Nullable Object decimal(Object value, DecimalType type) {
    BigDecimal number = exact(value);
    long whole = (long) number.precision() - number.scale();
    if (number.signum() != 0
        && (whole > type.precision() - type.scale() || whole < -type.scale())) {
      return null;
    }
    return number.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  private static BigDecimal exact(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    } else if (value instanceof Long || value instanceof Integer) {
      return BigDecimal.valueOf(((Number) value).longValue());
    } else if (value instanceof Number) {
      return new BigDecimal(value.toString());
    }
    throw new NumberFormatException();
  }

  private static TidelogException misfit(Object value, DataType type, String name) {
    return Refusals.invalid(
        "The %s %s does not fit the column %s, which is of type %s. Convert or round it first.",
        value instanceof Row ? "struct" : value.getClass().getSimpleName(),
        Refusals.quote(value),
        name,
        type);
  }
}
