package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.BINARY;
import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.BYTE;
import static dev.tidelog.schema.PrimitiveType.DATE;
import static dev.tidelog.schema.PrimitiveType.DOUBLE;
import static dev.tidelog.schema.PrimitiveType.FLOAT;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;
import static dev.tidelog.schema.PrimitiveType.SHORT;
import static dev.tidelog.schema.PrimitiveType.STRING;
import static dev.tidelog.schema.PrimitiveType.TIMESTAMP;
import static dev.tidelog.schema.PrimitiveType.TIMESTAMP_NTZ;
import static dev.tidelog.schema.PrimitiveType.VARIANT;
import static dev.tidelog.schema.PrimitiveType.VOID;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The families of types, and the type in which two of them meet. */
public final class TypeRules {
  public static final String DECLARED = "__CHAR_VARCHAR_TYPE_STRING";
  private static final Pattern SIZED = Pattern.compile("(?i)(var)?char\\((\\d{1,9})\\)");
  private static final List<DataType> WHOLE = List.of(BYTE, SHORT, INTEGER, LONG);
  private static final List<Integer> WHOLE_DIGITS = List.of(3, 5, 10, 20);
  private static final List<DataType> TIMES = List.of(DATE, TIMESTAMP_NTZ, TIMESTAMP);
  private static final Map<Class<?>, DataType> BY_CLASS =
      Map.ofEntries(
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(Byte.class, BYTE),
          Map.entry(Short.class, SHORT),
          Map.entry(Integer.class, INTEGER),
          Map.entry(Long.class, LONG),
          Map.entry(Float.class, FLOAT),
          Map.entry(Double.class, DOUBLE),
          Map.entry(String.class, STRING),
          Map.entry(byte[].class, BINARY),
          Map.entry(LocalDate.class, DATE),
          Map.entry(Instant.class, TIMESTAMP),
          Map.entry(LocalDateTime.class, TIMESTAMP_NTZ),
          Map.entry(Period.class, IntervalType.YEAR_MONTH),
          Map.entry(Duration.class, IntervalType.DAY_TIME));

  /** The length of a {@code char} (padded) or {@code varchar} column. */
  public record DeclaredLength(int length, boolean padded) {
    /** Returns the text with the blanks that a {@code char} column adds. */
    public String pad(String text) {
      return padded
          ? text + " ".repeat(Math.max(0, length - text.codePointCount(0, text.length())))
          : text;
    }
  }

  private TypeRules() {}

  /** Returns the type that Spark declared, where it holds {@code char} or {@code varchar}. */
  public static Optional<String> declared(Field field) {
    return field.metadata().text(DECLARED);
  }

  public static Optional<DeclaredLength> declaredLength(String declared) {
    Matcher sized = SIZED.matcher(declared);
    return sized.matches()
        ? Optional.of(new DeclaredLength(Integer.parseInt(sized.group(2)), sized.group(1) == null))
        : Optional.empty();
  }

  /** Tells whether type widening allows a change. */
  public static boolean widens(DataType old, DataType wanted) {
    boolean small = WHOLE.contains(old) && old != LONG;
    if (wanted instanceof DecimalType after) {
      int whole = after.precision() - after.scale();
      return old instanceof DecimalType before
          ? after.scale() >= before.scale() && whole >= before.precision() - before.scale()
          : WHOLE.contains(old) && whole >= (small ? 10 : 20);
    }
    return (small && WHOLE.indexOf(wanted) > WHOLE.indexOf(old))
        || (wanted == DOUBLE && (small || old == FLOAT))
        || (wanted == TIMESTAMP_NTZ && old == DATE);
  }

  /** Returns the type whose values have this class, or null. */
  public static @Nullable DataType ofClass(Class<?> values) {
    return BY_CLASS.get(values);
  }

  /**
   * Cuts a time down to whole microseconds, which is all that a column keeps. Writes and filters
   * both do, so that a value finds the row that was written with it.
   */
  public static Object asStored(Object value) {
    if (value instanceof Instant time) {
      return time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0
          ? time
          : time.truncatedTo(ChronoUnit.MICROS);
    }
    return value instanceof LocalDateTime time ? time.truncatedTo(ChronoUnit.MICROS) : value;
  }

  public static boolean isWhole(DataType type) {
    return WHOLE.contains(type);
  }

  public static boolean isFloating(DataType type) {
    return type == FLOAT || type == DOUBLE;
  }

  public static boolean isNumber(DataType type) {
    return isWhole(type) || isFloating(type) || type instanceof DecimalType;
  }

  public static boolean isTime(DataType type) {
    return TIMES.contains(type);
  }

  /** Tells whether values of a type can be compared, and so can partition a table. */
  public static boolean isOrdered(DataType type) {
    return type instanceof DecimalType
        || (type instanceof PrimitiveType && type != VARIANT && type != VOID);
  }

  /** Tells whether a string field has a collation, under which our order would be wrong. */
  public static boolean isCollated(Field field) {
    return field
        .metadata()
        .text("__COLLATIONS")
        .filter(json -> Pattern.compile(":\"(?!spark\\.UTF8_BINARY\")").matcher(json).find())
        .isPresent();
  }

  static DecimalType of(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    return new DecimalType(Math.max(0, value.precision() - value.scale()) + scale, scale);
  }

  static DecimalType asDecimal(DataType exact) {
    return exact instanceof DecimalType decimal
        ? decimal
        : new DecimalType(WHOLE_DIGITS.get(WHOLE.indexOf(exact)), 0);
  }

  /**
   * Tells whether two types differ at most in letter case, metadata and what may be null, so that
   * their values are alike.
   */
  static boolean isSameShape(DataType a, DataType b) {
    if (a instanceof Schema x && b instanceof Schema y) {
      return x.size() == y.size()
          && IntStream.range(0, y.size())
              .allMatch(
                  i ->
                      x.field(i).name().equalsIgnoreCase(y.field(i).name())
                          && isSameShape(x.field(i).type(), y.field(i).type()));
    } else if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return isSameShape(x.element(), y.element());
    } else if (a instanceof MapType x && b instanceof MapType y) {
      return isSameShape(x.key(), y.key()) && isSameShape(x.value(), y.value());
    }
    return a.equals(b);
  }

  /** Returns the type to which Spark, in ANSI mode, converts both. */
  public static DataType common(DataType a, DataType b) {
    if (isSameShape(a, b) || b == VOID) {
      return a;
    } else if (a == VOID) {
      return b;
    } else if (a instanceof ArrayType x && b instanceof ArrayType y) {
      return ArrayType.of(common(x.element(), y.element()));
    } else if (a instanceof MapType x && b instanceof MapType y) {
      return MapType.of(common(x.key(), y.key()), common(x.value(), y.value()));
    } else if (a instanceof Schema x
        && b instanceof Schema y
        && x.size() == y.size()
        && IntStream.range(0, x.size())
            .allMatch(i -> x.field(i).name().equalsIgnoreCase(y.field(i).name()))) {
      return new Schema(
          IntStream.range(0, x.size())
              .mapToObj(
                  i -> Field.of(x.field(i).name(), common(x.field(i).type(), y.field(i).type())))
              .toList());
    } else if (a == STRING && isOrdered(b)) {
      return isWhole(b) ? LONG : isNumber(b) ? DOUBLE : b;
    } else if (b == STRING && isOrdered(a)) {
      return common(b, a);
    } else if (isWhole(a) && isWhole(b)) {
      return WHOLE.get(Math.max(WHOLE.indexOf(a), WHOLE.indexOf(b)));
    } else if (isTime(a) && isTime(b)) {
      return TIMES.get(Math.max(TIMES.indexOf(a), TIMES.indexOf(b)));
    } else if (!isNumber(a) || !isNumber(b)) {
      throw Refusals.invalid(
          "An expression mixes the types %s and %s. Quote the value, or add a CAST.", a, b);
    } else if (isFloating(a) || isFloating(b)) {
      return DOUBLE;
    }
    DecimalType x = asDecimal(a);
    DecimalType y = asDecimal(b);
    int whole = Math.max(x.precision() - x.scale(), y.precision() - y.scale());
    int scale = Math.min(Math.max(x.scale(), y.scale()), DecimalType.MAX_PRECISION - whole);
    return new DecimalType(whole + scale, scale);
  }
}
