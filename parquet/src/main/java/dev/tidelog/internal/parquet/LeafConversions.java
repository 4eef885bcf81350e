package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.ValueDecoder.MICROS_PER_DAY;

import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.parquet.StoredType.Kind;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Finds the way from a leaf's stored type to a Delta type, by widening where it must. */
final class LeafConversions {
  private final ParquetNode leaf;
  private final Type physical;
  private final StoredType stored;
  private final LegacyCalendar calendar;
  private final DataType wanted;

  private LeafConversions(ParquetNode leaf, DataType wanted, LegacyCalendar calendar) {
    this.wanted = wanted;
    this.leaf = leaf;
    this.physical = leaf.physical();
    this.stored = StoredType.of(leaf);
    this.calendar = calendar;
  }

  /** Returns null if reading the leaf as that type would change its values. */
  static @Nullable Conversion find(ParquetNode leaf, DataType wanted, LegacyCalendar calendar) {
    LeafConversions from = new LeafConversions(leaf, wanted, calendar);
    if (wanted instanceof DecimalType decimal) {
      return from.decimal(decimal);
    }
    if (wanted instanceof IntervalType) {
      return from.integer(wanted == IntervalType.YEAR_MONTH ? Integer.SIZE : Long.SIZE);
    }
    return wanted instanceof PrimitiveType primitive ? from.primitive(primitive) : null;
  }

  /** Gives a number's bits as a long, and a byte string as binary. */
  static Conversion raw(ParquetNode leaf) {
    return Conversion.none(leaf.holdsBytes() ? PrimitiveType.BINARY : PrimitiveType.LONG);
  }

  private @Nullable Conversion primitive(PrimitiveType type) {
    return switch (type) {
      case BOOLEAN -> physical == Type.BOOLEAN ? bits(null) : null;
      case BYTE -> integer(Byte.SIZE);
      case SHORT -> integer(Short.SIZE);
      case INTEGER -> integer(Integer.SIZE);
      case LONG -> integer(Long.SIZE);
      case FLOAT -> toFloat();
      case DOUBLE -> toDouble();
      case STRING -> string();
      case BINARY -> leaf.holdsBytes() ? raw(leaf) : null;
      case DATE -> isDate() ? bits(days()) : null;
      case TIMESTAMP -> isTimestamp() ? bits(micros()) : null;
      case TIMESTAMP_NTZ -> localTimestamp();
      case VARIANT, VOID -> null;
    };
  }

  private Conversion bits(@Nullable LongUnaryOperator adjust) {
    return Conversion.ofBits(wanted, adjust);
  }

  private boolean isInteger() {
    return (physical == Type.INT32 || physical == Type.INT64) && stored.isWholeNumber();
  }

  private long unsigned(long bits) {
    return stored.kind() == Kind.UNSIGNED && physical == Type.INT32 ? bits & 0xffffffffL : bits;
  }

  private @Nullable Conversion integer(int size) {
    // Delta has no type for nanoseconds or times of day, so some writers declare them as numbers.
    boolean ticks = stored.kind() == Kind.TIME || (stored.isTimestamp() && stored.scale() == 9);
    if (!isInteger() && !(ticks && !leaf.holdsBytes())) {
      return null;
    }
    if (stored.kind() != Kind.UNSIGNED && size >= leaf.width() * Byte.SIZE) {
      return bits(null);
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
    return bits(checked);
  }

  private MalformedParquetException outOfRange(long value) {
    return new MalformedParquetException(
        "the column " + leaf.path() + " holds " + value + ", which is out of its type's range");
  }

  private @Nullable Conversion toFloat() {
    if (stored.kind() == Kind.HALF_FLOAT && leaf.holdsBytes() && leaf.width() == 2) {
      return raw(leaf).then(wanted, (halves, i) -> half(halves.getBytes(i)));
    }
    return physical == Type.FLOAT ? bits(null) : null;
  }

  private static float half(ByteBuffer bytes) {
    int exponent = (bytes.get(1) >> 2) & 0x1f;
    int fraction = (bytes.get(1) & 3) << 8 | (bytes.get(0) & 0xff);
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (fraction + 1024), exponent - 25);
        };
    return bytes.get(1) < 0 ? -size : size;
  }

  private @Nullable Conversion toDouble() {
    return switch (physical) {
      case DOUBLE -> bits(null);
      case FLOAT -> bits(bits -> Double.doubleToLongBits(Float.intBitsToFloat((int) bits)));
      case INT32 ->
          isInteger() ? bits(bits -> Double.doubleToLongBits((double) unsigned(bits))) : null;
      default -> null;
    };
  }

  private @Nullable Conversion string() {
    if (stored.kind() == Kind.TIME && !leaf.holdsBytes()) {
      long nanos = stored.scale() == 3 ? 1_000_000 : stored.scale() == 6 ? 1000 : 1;
      return raw(leaf)
          .then(
              wanted,
              (ticks, i) ->
                  DateTimeFormatter.ISO_LOCAL_TIME.format(
                      LocalTime.MIN.plusNanos(ticks.getLong(i) * nanos)));
    }
    if (!leaf.holdsBytes() || stored.kind() == Kind.DECIMAL || stored.kind() == Kind.HALF_FLOAT) {
      return null;
    }
    if (stored.kind() == Kind.UUID) {
      return raw(leaf).then(wanted, (ids, i) -> uuid(((BytesVector) ids).copy(i)).toString());
    }
    return Conversion.none(wanted);
  }

  static UUID uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(Arrays.copyOf(bytes, 16));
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
          days -> times(calendar.plain() ? LegacyCalendar.days(days) : days, MICROS_PER_DAY));
    }
    return isTimestamp() ? bits(micros()) : null;
  }

  private @Nullable Conversion decimal(DecimalType type) {
    int scale = stored.kind() == Kind.DECIMAL ? stored.scale() : 0;
    int target = type.scale();
    if ((stored.kind() != Kind.DECIMAL && !isInteger()) || scale < 0 || scale > target) {
      return null;
    }
    // A change of scale that is not a widening means that the file or the table is mislabelled.
    int whole = isInteger() ? (physical == Type.INT32 ? 10 : 20) : stored.size() - scale;
    if (scale < target && (whole > type.precision() - target || whole + scale < 1)) {
      return null;
    }
    if (!leaf.holdsBytes() && physical != Type.INT32 && physical != Type.INT64) {
      return null;
    } else if (scale == target
        && stored.kind() != Kind.UNSIGNED
        && leaf.holdsBytes() != NumberVector.holds(type)) {
      return Conversion.none(type);
    }
    return raw(leaf)
        .then(
            type,
            (digits, i) -> {
              if (digits instanceof BytesVector bytes) {
                return bytes.decimal(i, scale);
              }
              return stored.kind() == Kind.UNSIGNED
                  ? new BigDecimal(Long.toUnsignedString(unsigned(digits.getLong(i))))
                  : BigDecimal.valueOf(digits.getLong(i), scale);
            });
  }
}
