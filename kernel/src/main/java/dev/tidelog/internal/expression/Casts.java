package dev.tidelog.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.Row;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Conversions between types as Spark makes them in ANSI mode: what does not fit is an error. */
public final class Casts {
  private Casts() {}

  /** Returns an expression converted to a type. The fields of a struct go by position. */
  public static Expression cast(Expression operand, DataType target, ZoneId zone) {
    DataType source = operand.type();
    if (source.equals(target)) {
      return operand;
    } else if (source == PrimitiveType.VOID) {
      return new Expression.Constant(null, target);
    } else if (TypeRules.isSameShape(source, target)) {
      return Invocation.strict(target, List.of(operand), values -> values[0]);
    }
    UnaryOperator<Object> conversion = conversion(source, target, zone);
    return Invocation.strict(
        target,
        List.of(operand),
        values -> {
          try {
            return conversion.apply(values[0]);
          } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw Refusals.invalid(
                "%s is not a valid %s. Correct the value%s.",
                Refusals.quote(values[0]),
                target,
                TypeRules.isTime(target) ? ", and write times like '2024-01-31 08:00:00'" : "");
          }
        });
  }

  private static UnaryOperator<Object> conversion(DataType source, DataType target, ZoneId zone) {
    boolean fromText = source == PrimitiveType.STRING;
    if (target == PrimitiveType.STRING && TypeRules.isOrdered(source)) {
      return value -> text(value, zone);
    } else if (TypeRules.isNumber(target) && fromText) {
      return value -> number(parseNumber(((String) value).strip(), target), target);
    } else if (TypeRules.isNumber(target) && TypeRules.isNumber(source)) {
      return value -> number((Number) value, target);
    } else if (TypeRules.isNumber(target) && source == PrimitiveType.BOOLEAN) {
      return value -> number((Boolean) value ? 1 : 0, target);
    } else if (TypeRules.isNumber(target)
        && !TypeRules.isWhole(target)
        && source == PrimitiveType.TIMESTAMP) {
      return value -> number(TimeArithmetic.micros((Instant) value) / 1e6, target);
    } else if (TypeRules.isWhole(target) && source == PrimitiveType.TIMESTAMP) {
      return value -> number(((Instant) value).getEpochSecond(), target);
    } else if (target == PrimitiveType.TIMESTAMP && TypeRules.isWhole(source)) {
      return value -> Instant.ofEpochSecond(((Number) value).longValue());
    } else if (TypeRules.isTime(target) && fromText) {
      return value -> SparkTime.parse((String) value).as(target, zone);
    } else if (TypeRules.isTime(target) && TypeRules.isTime(source)) {
      return value -> new SparkTime(local(value, zone), null).as(target, zone);
    } else if (target == PrimitiveType.BOOLEAN && fromText) {
      return value -> truth((String) value);
    } else if (target == PrimitiveType.BOOLEAN && TypeRules.isNumber(source)) {
      return value -> ValueOrder.compare(value, 0) != 0;
    } else if (target == PrimitiveType.BINARY && fromText) {
      return value -> ((String) value).getBytes(UTF_8);
    } else if (source instanceof ArrayType from && target instanceof ArrayType to) {
      return ofArray(inner(from.element(), to.element(), zone));
    } else if (source instanceof MapType from && target instanceof MapType to) {
      return ofMap(inner(from.key(), to.key(), zone), inner(from.value(), to.value(), zone));
    } else if (source instanceof Schema from
        && target instanceof Schema to
        && from.size() == to.size()) {
      List<UnaryOperator<@Nullable Object>> members =
          IntStream.range(0, to.size())
              .mapToObj(i -> inner(from.field(i).type(), to.field(i).type(), zone))
              .toList();
      return value ->
          Row.of(
              to,
              IntStream.range(0, to.size())
                  .mapToObj(i -> members.get(i).apply(((Row) value).get(i)))
                  .toArray());
    }
    throw Refusals.unsupported("a cast from " + source + " to " + target);
  }

  private static UnaryOperator<@Nullable Object> inner(
      DataType source, DataType target, ZoneId zone) {
    if (source == PrimitiveType.VOID || TypeRules.isSameShape(source, target)) {
      return value -> value;
    }
    UnaryOperator<Object> present = conversion(source, target, zone);
    return value -> value == null ? null : present.apply(value);
  }

  static UnaryOperator<Object> ofArray(UnaryOperator<@Nullable Object> element) {
    return value -> ((List<?>) value).stream().map(element).toList();
  }

  static UnaryOperator<Object> ofMap(
      UnaryOperator<@Nullable Object> key, UnaryOperator<@Nullable Object> item) {
    return value -> {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      ((Map<?, ?>) value).forEach((k, v) -> NestedFunctions.put(map, key.apply(k), item.apply(v)));
      return map;
    };
  }

  /** Returns the wall-clock time of a date, a local time or an instant. */
  static LocalDateTime local(Object time, ZoneId zone) {
    if (time instanceof Instant instant) {
      return LocalDateTime.ofInstant(instant, zone);
    }
    return time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time;
  }

  private static Number parseNumber(String text, DataType target) {
    if (TypeRules.isWhole(target)) {
      return Long.valueOf(text);
    } else if (target instanceof DecimalType) {
      return parseDecimal(text);
    }
    String java = PartitionValues.javaSpelling(text);
    if (target == PrimitiveType.FLOAT) {
      return Float.valueOf(java);
    }
    return Double.valueOf(java);
  }

  /** Parses a number, unless its size would make arithmetic on it crawl. */
  public static BigDecimal parseDecimal(String text) {
    if (text.length() > 400 || Math.abs((long) new BigDecimal(text).scale()) > 400) {
      throw new NumberFormatException("out of range");
    }
    return new BigDecimal(text);
  }

  /** Converts a number. Decimals round half up, and whole types cut the fraction off. */
  static Object number(Number value, DataType target) {
    if (target instanceof DecimalType type) {
      BigDecimal rounded = ValueOrder.decimal(value).setScale(type.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() > type.precision()) {
        throw new ArithmeticException("overflow");
      }
      return rounded;
    } else if (target == PrimitiveType.DOUBLE) {
      return value.doubleValue();
    } else if (target == PrimitiveType.FLOAT) {
      return value.floatValue();
    }
    long whole = value.longValue();
    if (ValueOrder.isFloating(value)) {
      whole = new BigDecimal(value.doubleValue()).toBigInteger().longValueExact();
    } else if (value instanceof BigDecimal decimal) {
      whole = decimal.toBigInteger().longValueExact();
    }
    Number narrow =
        switch ((PrimitiveType) target) {
          case BYTE -> Byte.valueOf((byte) whole);
          case SHORT -> Short.valueOf((short) whole);
          case INTEGER -> Integer.valueOf((int) whole);
          default -> Long.valueOf(whole);
        };
    if (narrow.longValue() != whole) {
      throw new ArithmeticException("overflow");
    }
    return narrow;
  }

  private static String text(Object value, ZoneId zone) {
    if (value instanceof Instant || value instanceof LocalDateTime) {
      LocalDateTime local = local(value, zone);
      return local.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(local);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString();
  }

  private static Boolean truth(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "1" -> true;
      case "f", "false", "n", "no", "0" -> false;
      default -> throw new IllegalArgumentException(text);
    };
  }
}
