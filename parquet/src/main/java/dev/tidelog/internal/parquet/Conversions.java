package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.ValueDecoder.MICROS_PER_DAY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.parquet.Conversion.FromBits;
import dev.tidelog.internal.parquet.Conversion.FromBytes;
import dev.tidelog.internal.parquet.StoredType.Kind;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Finds the way from a leaf's stored type to a Delta type, by widening where it must. */
final class Conversions {
  private final ParquetNode leaf;
  private final Type physical;
  private final StoredType stored;
  private final LegacyCalendar calendar;

  private Conversions(ParquetNode leaf, LegacyCalendar calendar) {
    this.leaf = leaf;
    this.physical = leaf.physical();
    this.stored = StoredType.of(leaf);
    this.calendar = calendar;
  }

  /** Returns null if reading the leaf as that type would change its values. */
  static @Nullable Conversion find(ParquetNode leaf, DataType wanted, LegacyCalendar calendar) {
    Conversions from = new Conversions(leaf, calendar);
    if (wanted instanceof DecimalType decimal) {
      return from.decimal(decimal);
    }
    return wanted instanceof PrimitiveType primitive ? from.primitive(primitive) : null;
  }

  /** Gives a number's bits as a {@code Long}, and a byte string as a {@code byte[]}. */
  static Conversion raw(ParquetNode leaf) {
    return leaf.holdsBytes()
        ? new FromBytes((page, at, length) -> Arrays.copyOfRange(page, at, at + length), false)
        : new FromBits(null, bits -> bits, true);
  }

  private @Nullable Conversion primitive(PrimitiveType wanted) {
    return switch (wanted) {
      case BOOLEAN -> physical == Type.BOOLEAN ? bits(null, bit -> bit != 0) : null;
      case BYTE -> integer(Byte.SIZE, value -> (byte) value);
      case SHORT -> integer(Short.SIZE, value -> (short) value);
      case INTEGER -> integer(Integer.SIZE, value -> (int) value);
      case LONG -> integer(Long.SIZE, value -> value);
      case FLOAT -> toFloat();
      case DOUBLE -> toDouble();
      case STRING -> string();
      case BINARY -> leaf.holdsBytes() ? raw(leaf) : null;
      case DATE -> isDate() ? bits(days(), LocalDate::ofEpochDay) : null;
      case TIMESTAMP -> isTimestamp() ? bits(micros(), Conversions::instant) : null;
      case TIMESTAMP_NTZ -> localTimestamp();
      case VARIANT, VOID -> null;
    };
  }

  private static Conversion bits(@Nullable LongUnaryOperator adjust, LongFunction<Object> box) {
    return new FromBits(adjust, box, false);
  }

  private boolean isInteger() {
    return (physical == Type.INT32 || physical == Type.INT64) && stored.isWholeNumber();
  }

  private long unsigned(long bits) {
    return stored.kind() == Kind.UNSIGNED && physical == Type.INT32 ? bits & 0xffffffffL : bits;
  }

  private @Nullable Conversion integer(int size, LongFunction<Object> box) {
    // Delta has no type for nanoseconds or times of day, so some writers declare them as numbers.
    boolean ticks = stored.kind() == Kind.TIME || (stored.isTimestamp() && stored.scale() == 9);
    if (!isInteger() && !(ticks && !leaf.holdsBytes())) {
      return null;
    }
    if (stored.kind() != Kind.UNSIGNED && size >= leaf.width() * Byte.SIZE) {
      return new FromBits(null, box, true);
    }
    long max = -1L >>> (Long.SIZE - size + 1);
    long min = stored.kind() == Kind.UNSIGNED ? 0 : -max - 1;
    LongUnaryOperator checked =
        bits -> {
          long value = unsigned(bits);
          if (value < min || value > max) {
            throw outOfRange(value);
          }
          return value;
        };
    return new FromBits(checked, box, true);
  }

  private MalformedParquetException outOfRange(long value) {
    return new MalformedParquetException(
        "the column " + leaf.path() + " holds " + value + ", which is out of its type's range");
  }

  private @Nullable Conversion toFloat() {
    if (stored.kind() == Kind.HALF_FLOAT && leaf.holdsBytes() && leaf.width() == 2) {
      return new FromBytes((page, at, length) -> length == 2 ? half(page, at) : Float.NaN, true);
    }
    return physical == Type.FLOAT ? bits(null, bits -> Float.intBitsToFloat((int) bits)) : null;
  }

  private static float half(byte[] page, int at) {
    int exponent = (page[at + 1] >> 2) & 0x1f;
    int fraction = (page[at + 1] & 3) << 8 | (page[at] & 0xff);
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (fraction + 1024), exponent - 25);
        };
    return page[at + 1] < 0 ? -size : size;
  }

  private @Nullable Conversion toDouble() {
    return switch (physical) {
      case DOUBLE -> bits(null, Double::longBitsToDouble);
      case FLOAT -> bits(null, bits -> (double) Float.intBitsToFloat((int) bits));
      case INT32 -> isInteger() ? bits(null, bits -> (double) unsigned(bits)) : null;
      default -> null;
    };
  }

  private @Nullable Conversion string() {
    if (stored.kind() == Kind.TIME && !leaf.holdsBytes()) {
      long nanos = stored.scale() == 3 ? 1_000_000 : stored.scale() == 6 ? 1000 : 1;
      return bits(
          null,
          ticks -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIN.plusNanos(ticks * nanos)));
    }
    if (!leaf.holdsBytes() || stored.kind() == Kind.DECIMAL || stored.kind() == Kind.HALF_FLOAT) {
      return null;
    }
    if (stored.kind() == Kind.UUID) {
      return new FromBytes((page, at, length) -> uuid(page, at, length).toString(), true);
    }
    return new FromBytes((page, at, length) -> new String(page, at, length, UTF_8), true);
  }

  static UUID uuid(byte[] page, int at, int length) {
    ByteBuffer halves = ByteBuffer.allocate(16).put(page, at, Math.min(16, length));
    return new UUID(halves.getLong(0), halves.getLong(Long.BYTES));
  }

  private boolean isDate() {
    return physical == Type.INT32 && (stored.kind() == Kind.DATE || stored.kind() == Kind.PLAIN);
  }

  private @Nullable LongUnaryOperator days() {
    return calendar.plain() ? LegacyCalendar::days : null;
  }

  private boolean isTimestamp() {
    return physical == Type.INT96
        || (physical == Type.INT64 && (stored.isTimestamp() || stored.kind() == Kind.PLAIN));
  }

  private @Nullable LongUnaryOperator micros() {
    LongUnaryOperator unit =
        switch (stored.scale()) {
          case 3 -> millis -> times(millis, 1000);
          case 9 -> nanos -> Math.floorDiv(nanos, 1000L);
          default -> null;
        };
    boolean legacy = physical == Type.INT96 ? calendar.int96() : calendar.plain();
    if (!legacy || stored.kind() == Kind.LOCAL_TIMESTAMP) {
      return unit;
    }
    return unit == null ? calendar::micros : unit.andThen(calendar::micros);
  }

  private long times(long value, long factor) {
    if (value > Long.MAX_VALUE / factor || value < Long.MIN_VALUE / factor) {
      throw outOfRange(value);
    }
    return value * factor;
  }

  private @Nullable Conversion localTimestamp() {
    if (isDate() && stored.kind() == Kind.DATE) {
      return bits(
          days -> times(calendar.plain() ? LegacyCalendar.days(days) : days, MICROS_PER_DAY),
          Conversions::local);
    }
    return isTimestamp() ? bits(micros(), Conversions::local) : null;
  }

  private static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, 1_000_000L), Math.floorMod(micros, 1_000_000L) * 1000);
  }

  private static LocalDateTime local(long micros) {
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(micros, 1_000_000L), Math.floorMod(micros, 1_000_000) * 1000, ZoneOffset.UTC);
  }

  private @Nullable Conversion decimal(DecimalType wanted) {
    int scale = stored.kind() == Kind.DECIMAL ? stored.scale() : 0;
    int target = wanted.scale();
    if ((stored.kind() != Kind.DECIMAL && !isInteger()) || scale < 0 || scale > target) {
      return null;
    }
    // A change of scale that is not a widening means that the file or the table is mislabelled.
    int whole = isInteger() ? (physical == Type.INT32 ? 10 : 20) : stored.size() - scale;
    if (scale < target && (whole > wanted.precision() - target || whole + scale < 1)) {
      return null;
    }
    if (leaf.holdsBytes()) {
      return new FromBytes(
          (page, at, length) -> unscaled(page, at, length, scale).setScale(target), true);
    }
    if (stored.kind() == Kind.UNSIGNED) {
      return bits(
          null, bits -> new BigDecimal(Long.toUnsignedString(unsigned(bits))).setScale(target));
    }
    return physical == Type.INT32 || physical == Type.INT64
        ? bits(null, bits -> BigDecimal.valueOf(bits, scale).setScale(target))
        : null;
  }

  static BigDecimal unscaled(byte[] page, int at, int length, int scale) {
    if (length > Long.BYTES) {
      return new BigDecimal(new BigInteger(page, at, length), scale);
    }
    long value = length == 0 ? 0 : page[at];
    for (int i = 1; i < length; i++) {
      value = value << 8 | (page[at + i] & 0xff);
    }
    return BigDecimal.valueOf(value, scale);
  }
}
