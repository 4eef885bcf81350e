package dev.tidelog.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.cli.text.JsonOutput;
import dev.tidelog.data.Variant;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;

/** The text of a value, the same in every output format. */
public final class ValueText {
  private static final int MICROS_DIGITS = 6;

  private ValueText() {}

  /** A scalar as plain text; a struct, array, map or variant as JSON. */
  public static String of(Object value, DataType type) {
    if (type instanceof DecimalType decimal) {
      return ((BigDecimal) value).setScale(decimal.scale(), RoundingMode.HALF_UP).toPlainString();
    }
    if (!(type instanceof PrimitiveType primitive)) {
      return type instanceof IntervalType ? value.toString() : json(value, type);
    }
    return switch (primitive) {
      case BINARY -> Base64.getEncoder().encodeToString((byte[]) value);
      case TIMESTAMP ->
          withMicros(LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC))
              .append('Z')
              .toString();
      case TIMESTAMP_NTZ -> withMicros((LocalDateTime) value).toString();
      case VARIANT -> ((Variant) value).toJson();
      case FLOAT, DOUBLE -> withoutNeedlessExponent(value.toString());
      default -> value.toString();
    };
  }

  /** Java writes ten million as 1.0E7, which no one reading an amount expects. */
  private static String withoutNeedlessExponent(String number) {
    int mark = number.indexOf('E');
    if (mark < 0 || Math.abs(Integer.parseInt(number.substring(mark + 1))) > 15) {
      return number;
    }
    String plain = new BigDecimal(number).stripTrailingZeros().toPlainString();
    return plain.contains(".") ? plain : plain + ".0";
  }

  private static String json(Object value, DataType type) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonOutput.to(bytes)) {
      ValueJson.of(type).write(value, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  /** Written by hand because a formatter takes several times as long, for every row. */
  private static StringBuilder withMicros(LocalDateTime time) {
    StringBuilder text = new StringBuilder(32).append(time.toLocalDate());
    padded(text.append('T'), time.getHour(), 2);
    padded(text.append(':'), time.getMinute(), 2);
    padded(text.append(':'), time.getSecond(), 2);
    padded(text.append('.'), time.getNano() / 1000, MICROS_DIGITS);
    return text;
  }

  private static void padded(StringBuilder text, int number, int digits) {
    for (int limit = 10, i = 1; i < digits; i++, limit *= 10) {
      if (number < limit) {
        text.append('0');
      }
    }
    text.append(number);
  }
}
