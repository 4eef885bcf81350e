package dev.tidelog.internal.ingest;

import dev.tidelog.ingest.Suggestion;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.Moment;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** Converts a typed value that is not text to another scalar type, exactly or not at all. */
final class TypedScalars {
  private TypedScalars() {}

  static Object convert(TypedValue typed, DataType type, ScalarConverter scalars) {
    Object value = typed.value();
    if (type == PrimitiveType.STRING) {
      return typed.text();
    } else if (type == PrimitiveType.VOID) {
      return scalars.convert(typed, PrimitiveType.VOID);
    } else if (type == PrimitiveType.VARIANT) {
      return scalars.convert(
          Objects.requireNonNull(typed.json(TypedScalars::inVariant)), PrimitiveType.VARIANT);
    } else if (typed.duration().isPresent() && !TypeUnion.isNumber(type)) {
      return interval(typed.duration().orElseThrow(), type);
    } else if (value instanceof Number number && type instanceof DecimalType decimal) {
      return scalars.decimal(digits(number), decimal);
    } else if (!(type instanceof PrimitiveType primitive)) {
      throw mismatch(typed, type);
    } else if (value instanceof Number number
        && (type == PrimitiveType.FLOAT || type == PrimitiveType.DOUBLE)) {
      return floating(number, primitive);
    } else if (value instanceof Number number
        && (TypeUnion.isWhole(type) || type == PrimitiveType.BOOLEAN || TypeUnion.isTime(type))) {
      // A number is a time only in the forms that the options allow, such as epoch seconds.
      return scalars.convert(digits(number), primitive);
    } else if (TypeUnion.isTime(typed.type()) && TypeUnion.isTime(type)) {
      return scalars.convert(moment(value), primitive);
    }
    throw mismatch(typed, type);
  }

  static BadValue mismatch(TypedValue typed, DataType type) {
    return new BadValue("has the type " + typed.type() + ", which does not convert to " + type);
  }

  /** A whole float is its exact value. Any other is the shortest decimal that means it. */
  private static JsonNumber digits(Number number) {
    if (number instanceof BigDecimal decimal) {
      return new JsonNumber(decimal.toPlainString());
    }
    double held = number.doubleValue();
    boolean isWholeFloat = isFloating(number) && Double.isFinite(held) && held == Math.rint(held);
    return new JsonNumber(isWholeFloat ? new BigDecimal(held).toPlainString() : number.toString());
  }

  private static Object floating(Number number, PrimitiveType type) {
    double held = type == PrimitiveType.FLOAT ? number.floatValue() : number.doubleValue();
    boolean isExact;
    if (isFloating(number)) {
      isExact = Double.compare(held, number.doubleValue()) == 0;
    } else if (number instanceof BigDecimal decimal && decimal.stripTrailingZeros().scale() > 0) {
      isExact = ScalarConverter.keepsDigits(held, decimal, type);
    } else {
      isExact = new BigDecimal(held).compareTo(new BigDecimal(number.toString())) == 0;
    }
    if (!isExact) {
      throw ScalarConverter.inexact(type);
    }
    return type == PrimitiveType.FLOAT ? (Object) (float) held : (Object) held;
  }

  private static Duration interval(Duration duration, DataType type) {
    if (type != IntervalType.DAY_TIME) {
      throw new BadValue("is a duration, which does not convert to " + type);
    } else if (!duration.truncatedTo(ChronoUnit.MICROS).equals(duration)) {
      throw new BadValue(
          "is finer than an interval's microseconds; round it first, or load it into a long",
          Suggestion.Setting.SCHEMA.suggest());
    }
    return duration;
  }

  private static boolean isFloating(Number number) {
    return number instanceof Float || number instanceof Double;
  }

  private static Moment moment(Object time) {
    if (time instanceof LocalDate date) {
      return new Moment(date, null, null);
    }
    LocalDateTime local =
        time instanceof Instant instant
            ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
            : (LocalDateTime) time;
    return new Moment(
        local.toLocalDate(), local.toLocalTime(), time instanceof Instant ? ZoneOffset.UTC : null);
  }

  /** A variant is made from JSON, in which a time or bytes would turn into a string. */
  private static Object inVariant(TypedValue leaf) {
    if (leaf.unit() == null
        && leaf.value() instanceof Number number
        && Double.isFinite(number.doubleValue())) {
      return new JsonNumber(leaf.text());
    } else if (leaf.value() instanceof Boolean) {
      return leaf.value();
    } else if (leaf.isText()) {
      return leaf.text();
    }
    throw new BadValue(
        "holds "
            + BadValue.quoted(leaf.shown())
            + ", which would lose the type "
            + leaf.type()
            + " in a variant");
  }
}
