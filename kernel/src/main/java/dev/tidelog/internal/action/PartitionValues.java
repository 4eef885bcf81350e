package dev.tidelog.internal.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The text form of partition values. */
public final class PartitionValues {
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  private static final DateTimeFormatter UTC =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern TIME =
      Pattern.compile(
          "([+-]?\\d{1,7})-(\\d{1,2})-(\\d{1,2})"
              + "(?:[T ](\\d{1,2}):(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d{1,9}))?)?)?\\s*(Z|[+-][\\d:]+)?");

  /** What stands for a null in the name of a partition's folder. */
  public static final String NULL_IN_FOLDER = "__HIVE_DEFAULT_PARTITION__";

  private PartitionValues() {}

  /** Returns a file's text for a physical column name, in any letter case. Empty text is null. */
  public static @Nullable String text(Map<String, @Nullable String> values, String physicalName) {
    String text = values.get(physicalName);
    if (text == null && !values.containsKey(physicalName)) {
      for (Map.Entry<String, @Nullable String> entry : values.entrySet()) {
        text = entry.getKey().equalsIgnoreCase(physicalName) ? entry.getValue() : text;
      }
    }
    return text == null || text.isEmpty() ? null : text;
  }

  /** Parses a value, or fails with {@code CORRUPT_LOG}. A timestamp with no offset is in UTC. */
  public static @Nullable Object parse(Field column, @Nullable String text) {
    if (text == null || text.isEmpty()) {
      return null;
    }
    try {
      if (column.type() instanceof DecimalType decimal) {
        return decimal(text, decimal);
      }
      if (column.type() instanceof IntervalType interval) {
        return interval == IntervalType.YEAR_MONTH
            ? IntervalLiterals.months(text)
            : IntervalLiterals.time(text);
      }
      if (column.type() instanceof PrimitiveType primitive) {
        return primitive(primitive, text);
      }
      throw new IllegalArgumentException("not a partition type");
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw unreadable(column, text, e);
    }
  }

  /** Parses a value into a vector of one position. */
  public static Vector vector(Field column, @Nullable String text) {
    try {
      return Vector.constant(column.type(), parse(column, text), 1);
    } catch (ArithmeticException outOfRange) {
      throw unreadable(column, text, outOfRange);
    }
  }

  private static TidelogException unreadable(Field column, @Nullable String text, Exception cause) {
    return new TidelogException(
        ErrorCode.CORRUPT_LOG,
        "The partition value '%s' of the column %s is not a %s. Correct the commit that adds its file."
            .formatted(text, column.name(), column.type()),
        cause);
  }

  /** Tells whether a timestamp's text says which offset it is in. */
  public static boolean hasOffset(String text) {
    Matcher time = TIME.matcher(text);
    return time.matches() && time.group(8) != null;
  }

  /** Returns the text for a value of a primitive type. Timestamps are written in UTC. */
  public static @Nullable String format(@Nullable Object value) {
    String text;
    if (value instanceof Instant instant) {
      text = UTC.format(instant);
    } else if (value instanceof LocalDateTime local) {
      text = LOCAL.format(local);
    } else if (value instanceof Period span) {
      text = IntervalLiterals.of(span);
    } else if (value instanceof Duration span) {
      text = IntervalLiterals.of(span);
    } else if (value instanceof BigDecimal decimal) {
      text = decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      text = new String(bytes, UTF_8);
    } else {
      text = value == null ? "" : value.toString();
    }
    return text.isEmpty() ? null : text;
  }

  private static BigDecimal decimal(String text, DecimalType type) {
    if (text.length() > 100 || Math.abs(new BigDecimal(text).scale()) > 100) {
      throw new IllegalArgumentException("out of range");
    }
    return new BigDecimal(text).setScale(type.scale(), RoundingMode.HALF_UP);
  }

  private static @Nullable Object primitive(PrimitiveType type, String text) {
    return switch (type) {
      case STRING -> text;
      case BINARY -> text.getBytes(UTF_8);
      case BOOLEAN -> bool(text);
      case BYTE -> Byte.valueOf(text);
      case SHORT -> Short.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(javaSpelling(text));
      case DOUBLE -> Double.valueOf(javaSpelling(text));
      case DATE -> time(text).toLocalDate();
      case TIMESTAMP -> time(text).toInstant();
      case TIMESTAMP_NTZ -> time(text).toLocalDateTime();
      case VOID -> null;
      case VARIANT -> throw new IllegalArgumentException("not a partition type");
    };
  }

  /** Writers spell infinity and NaN as their language does. */
  public static String javaSpelling(String number) {
    return number.replaceFirst("(?i)inf(inity)?$", "Infinity").replaceFirst("(?i)^nan$", "NaN");
  }

  private static Boolean bool(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("not true or false");
    }
    return Boolean.valueOf(text);
  }

  private static OffsetDateTime time(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      throw new IllegalArgumentException("not a date or time");
    }
    String fraction = time.group(7) == null ? "0" : (time.group(7) + "00000").substring(0, 6);
    return OffsetDateTime.of(
        part(time, 1),
        part(time, 2),
        part(time, 3),
        part(time, 4),
        part(time, 5),
        part(time, 6),
        Integer.parseInt(fraction) * 1000,
        time.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(time.group(8)));
  }

  private static int part(Matcher time, int group) {
    return time.group(group) == null ? 0 : Integer.parseInt(time.group(group));
  }
}
