package dev.tidelog.internal.ingest;

import dev.tidelog.data.Variant;
import dev.tidelog.error.TidelogException;
import dev.tidelog.ingest.Suggestion;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.source.JsonValues;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.Moment;
import dev.tidelog.internal.ingest.spelling.NumberText;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Converts one untyped value to a scalar type, exactly or not at all. */
final class ScalarConverter {
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");
  private static final Pattern NOT_ZERO = Pattern.compile("[^eE1-9]*[1-9]");
  private static final int DIGITS_ANY_LONG_HOLDS = 18;

  /** Keeps 1E+999999999 from being expanded digit by digit. */
  private static final int MAX_SCALE = 2000;

  private final ColumnProfile profile;

  ScalarConverter(ColumnProfile profile) {
    this.profile = profile;
  }

  /** The text of a value as the file had it. */
  static String text(Object value) {
    if (value instanceof TypedValue typed) {
      return typed.shown();
    }
    return value instanceof String text
        ? text
        : value instanceof JsonNumber number ? number.text() : JsonValues.toJson(value);
  }

  Object convert(Object value, PrimitiveType type) {
    return switch (type) {
      case STRING -> profile.shared.json ? wellFormed(text(value)) : text(value);
      case BOOLEAN -> truth(text(value).strip().toLowerCase(Locale.ROOT));
      case BYTE -> Byte.valueOf((byte) whole(value, type, Byte.MAX_VALUE));
      case SHORT -> Short.valueOf((short) whole(value, type, Short.MAX_VALUE));
      case INTEGER -> Integer.valueOf((int) whole(value, type, Integer.MAX_VALUE));
      case LONG -> Long.valueOf(whole(value, type, Long.MAX_VALUE));
      case FLOAT -> Float.valueOf((float) floating(value, type));
      case DOUBLE -> Double.valueOf(floating(value, type));
      case BINARY -> binary(value);
      case DATE -> date(moment(value));
      case TIMESTAMP ->
          moment(value)
              .toInstant(profile.shared.spelling.options.zone)
              .truncatedTo(ChronoUnit.MICROS);
      case TIMESTAMP_NTZ -> local(moment(value));
      case VARIANT -> variant(value);
      case VOID ->
          throw new BadValue(
              "does not fit a column that is always null",
              Suggestion.Setting.ADD_EXTRA_COLUMNS.suggest());
    };
  }

  BigDecimal decimal(Object value, DecimalType type) {
    BigDecimal number =
        exact(value instanceof JsonNumber json ? json.text() : profile.numbers.read(digits(value)))
            .stripTrailingZeros();
    if (number.scale() > type.scale()) {
      throw new BadValue("has more decimals than " + type + " keeps; round it first");
    }
    if (number.signum() != 0
        && number.precision() - number.scale() > type.precision() - type.scale()) {
      throw new BadValue("is too large for " + type);
    }
    return number.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  /** A JSON escape can spell half of a character, which UTF-8 would store as a question mark. */
  private static String wellFormed(String text) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
        throw new BadValue("has half of a surrogate pair, so it is not Unicode text");
      }
      i += Character.charCount(c);
    }
    return text;
  }

  private String digits(Object value) {
    return profile.shared.spelling.withoutUnit(text(value));
  }

  private static Boolean truth(String text) {
    if (!TRUE.contains(text) && !FALSE.contains(text)) {
      throw new BadValue("is neither true nor false");
    }
    return TRUE.contains(text);
  }

  private long whole(Object value, PrimitiveType type, long max) {
    String plain =
        value instanceof JsonNumber json ? json.text() : profile.numbers.readWhole(digits(value));
    if (plain.length() <= DIGITS_ANY_LONG_HOLDS && NumberText.isPlainInteger(plain)) {
      long number = Long.parseLong(plain);
      if (number <= max && number >= -max - 1) {
        return number;
      }
    }
    BigDecimal number = exact(plain).stripTrailingZeros();
    if (number.scale() > 0) {
      throw new BadValue("is not a whole number");
    }
    if (number.compareTo(BigDecimal.valueOf(max)) > 0
        || number.compareTo(BigDecimal.valueOf(-max - 1)) < 0) {
      throw new BadValue("is outside the range of " + type);
    }
    return number.longValueExact();
  }

  private static BigDecimal exact(String plain) {
    try {
      BigDecimal number = new BigDecimal(plain);
      if (Math.abs((long) number.scale()) > MAX_SCALE) {
        throw new BadValue("has too large an exponent");
      }
      return number;
    } catch (NumberFormatException e) {
      throw new BadValue("is not a finite number");
    }
  }

  private double floating(Object value, PrimitiveType type) {
    String text = text(value);
    Double nonFinite = NumberText.nonFinite(text.strip());
    if (nonFinite != null) {
      return nonFinite;
    }
    String plain = value instanceof JsonNumber ? text : profile.numbers.read(digits(value));
    double number =
        type == PrimitiveType.FLOAT ? Float.parseFloat(plain) : Double.parseDouble(plain);
    if (Double.isInfinite(number)) {
      throw new BadValue("is outside the range of " + type);
    }
    // A fraction takes the nearest value. Whole digits are never changed, and nothing becomes zero.
    boolean hasGaps = Math.abs(number) >= (type == PrimitiveType.FLOAT ? 0x1p24 : 0x1p53);
    boolean isLost =
        number == 0
            ? NOT_ZERO.matcher(plain).lookingAt()
            : hasGaps && !keepsDigits(number, exact(plain), type);
    if (isLost) {
      throw inexact(type);
    }
    return number;
  }

  /** Whether a float or double still shows every digit of the number that it was made from. */
  static boolean keepsDigits(double held, BigDecimal number, PrimitiveType type) {
    MathContext digits =
        new MathContext(number.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN);
    // Java 17 sometimes prints a last digit that is not the nearest, and what it prints must load.
    String printed =
        type == PrimitiveType.FLOAT ? Float.toString((float) held) : Double.toString(held);
    return new BigDecimal(held).round(digits).compareTo(number) == 0
        || new BigDecimal(printed).compareTo(number) == 0;
  }

  static BadValue inexact(DataType type) {
    return new BadValue(
        "would be rounded in a "
            + type
            + "; round it first, or use a wider type such as a decimal");
  }

  private static byte[] binary(Object value) {
    if (!(value instanceof String text)) {
      throw new BadValue("is not a string of base64");
    }
    try {
      return Base64.getDecoder().decode(text.strip());
    } catch (IllegalArgumentException e) {
      throw new BadValue("is not base64");
    }
  }

  private Moment moment(Object value) {
    return value instanceof Moment known ? known : profile.dates.read(text(value).strip());
  }

  private static LocalDate date(Moment moment) {
    if (moment.time() != null && !moment.time().equals(LocalTime.MIDNIGHT)) {
      throw new BadValue("has a time of day, which a date would lose");
    }
    return moment.date();
  }

  private static LocalDateTime local(Moment moment) {
    if (moment.offset() != null && !moment.offset().equals(ZoneOffset.UTC)) {
      throw new BadValue("has an offset, which timestamp_ntz would lose");
    }
    return moment.local().truncatedTo(ChronoUnit.MICROS);
  }

  private Variant variant(Object value) {
    try {
      return Variant.parse(profile.shared.json ? JsonValues.toJson(value) : text(value));
    } catch (TidelogException | IllegalArgumentException e) {
      throw new BadValue("is not JSON that a variant can hold");
    }
  }

  Object interval(Object value, IntervalType type) {
    String text = text(value).strip();
    try {
      return type == IntervalType.YEAR_MONTH ? Period.parse(text) : Duration.parse(text);
    } catch (DateTimeException e) {
      throw new BadValue(
          "is not an interval such as "
              + (type == IntervalType.YEAR_MONTH ? "P1Y6M" : "PT36H0.5S"));
    }
  }
}
