package dev.tidelog.arrow;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.PrimitiveType;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.util.ReusableByteArray;

/** The {@link ArrowColumn}s that have no others beneath them. */
final class ArrowLeaves {
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int DECIMAL_BYTES = 16;

  private ArrowLeaves() {}

  static ArrowColumn of(FieldVector vector) {
    ArrowType type = vector.getField().getType();
    if (vector instanceof BitVector bits) {
      return numbers(PrimitiveType.BOOLEAN, bits::get);
    } else if (vector instanceof UInt8Vector unsigned) {
      return wideDecimals(new DecimalType(20, 0), row -> 0, unsigned::get);
    } else if (vector instanceof BaseIntVector integers && type instanceof ArrowType.Int width) {
      // An unsigned number takes the next wider type.
      int bits = width.getBitWidth() * (width.getIsSigned() ? 1 : 2);
      long mask = width.getIsSigned() ? -1 : (1L << width.getBitWidth()) - 1;
      return numbers(
          switch (bits) {
            case Byte.SIZE -> PrimitiveType.BYTE;
            case Short.SIZE -> PrimitiveType.SHORT;
            case Integer.SIZE -> PrimitiveType.INTEGER;
            default -> PrimitiveType.LONG;
          },
          row -> integers.getValueAsLong(row) & mask);
    } else if (vector instanceof Float4Vector floats) {
      return numbers(PrimitiveType.FLOAT, row -> Float.floatToRawIntBits(floats.get(row)));
    } else if (vector instanceof Float8Vector doubles) {
      return numbers(PrimitiveType.DOUBLE, row -> Double.doubleToRawLongBits(doubles.get(row)));
    } else if (vector instanceof DateDayVector days) {
      return numbers(PrimitiveType.DATE, days::get);
    } else if (vector instanceof DateMilliVector millis) {
      return numbers(
          PrimitiveType.DATE,
          row -> {
            long days = Math.floorDiv(millis.get(row), MILLIS_PER_DAY);
            if (days != (int) days) {
              throw outOfRange(vector, millis.get(row));
            }
            return days;
          });
    } else if (vector instanceof TimeStampVector times
        && type instanceof ArrowType.Timestamp time) {
      boolean local = time.getTimezone() == null || time.getTimezone().isEmpty();
      return numbers(
          local ? PrimitiveType.TIMESTAMP_NTZ : PrimitiveType.TIMESTAMP,
          row -> micros(vector, times.get(row), time.getUnit()));
    } else if (vector instanceof DurationVector durations) {
      return numbers(
          IntervalType.DAY_TIME,
          row ->
              micros(vector, DurationVector.get(vector.getDataBuffer(), row), durations.getUnit()));
    } else if (vector instanceof IntervalYearVector months) {
      return numbers(IntervalType.YEAR_MONTH, months::get);
    } else if (vector instanceof DecimalVector decimals) {
      return decimals(decimals);
    }
    return switch (type.getTypeID()) {
      case Utf8, LargeUtf8, Utf8View -> bytes(PrimitiveType.STRING, vector);
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> bytes(PrimitiveType.BINARY, vector);
      default -> throw ArrowColumn.unsupported(vector, "has the type " + type);
    };
  }

  private static ArrowColumn numbers(DataType type, IntToLongFunction value) {
    return new ArrowColumn(
        type,
        rows -> {
          long[] bits = new long[rows.length];
          for (int i = 0; i < rows.length; i++) {
            bits[i] = rows[i] < 0 ? 0 : value.applyAsLong(rows[i]);
          }
          return new NumberVector(type, rows.length, bits, ArrowColumn.nulls(rows));
        });
  }

  /** Nanoseconds are cut off, as they are from an {@code Instant}. */
  private static long micros(FieldVector vector, long value, TimeUnit unit) {
    try {
      return switch (unit) {
        case SECOND -> Math.multiplyExact(value, 1_000_000);
        case MILLISECOND -> Math.multiplyExact(value, 1000);
        case MICROSECOND -> value;
        case NANOSECOND -> Math.floorDiv(value, 1000);
      };
    } catch (ArithmeticException overflow) {
      throw outOfRange(vector, value);
    }
  }

  private static ArrowColumn decimals(DecimalVector vector) {
    DecimalType type = new DecimalType(vector.getPrecision(), vector.getScale());
    IntToLongFunction low = row -> vector.getDataBuffer().getLong((long) row * DECIMAL_BYTES);
    IntToLongFunction high =
        row -> vector.getDataBuffer().getLong((long) row * DECIMAL_BYTES + Long.BYTES);
    return !NumberVector.holds(type)
        ? wideDecimals(type, high, low)
        : numbers(
            type,
            row -> {
              long unscaled = low.applyAsLong(row);
              if (high.applyAsLong(row) != unscaled >> 63) {
                throw outOfRange(vector, vector.getObject(row));
              }
              return unscaled;
            });
  }

  private static ArrowColumn wideDecimals(
      DecimalType type, IntToLongFunction high, IntToLongFunction low) {
    return new ArrowColumn(
        type,
        rows -> {
          VectorBuilder values = VectorBuilder.of(type, rows.length);
          byte[] digits = new byte[DECIMAL_BYTES];
          ByteBuffer bigEndian = ByteBuffer.wrap(digits);
          for (int row : rows) {
            if (row < 0) {
              values.add(null);
              continue;
            }
            bigEndian.putLong(0, high.applyAsLong(row)).putLong(Long.BYTES, low.applyAsLong(row));
            values.addBytes(digits);
          }
          return values.build();
        });
  }

  private static ArrowColumn bytes(PrimitiveType type, FieldVector vector) {
    ReusableByteArray value = new ReusableByteArray();
    IntConsumer load =
        vector instanceof FixedSizeBinaryVector fixed
            ? row -> fixed.read(row, value)
            : row -> ((VariableWidthFieldVector) vector).read(row, value);
    return new ArrowColumn(
        type,
        rows -> {
          VectorBuilder values = VectorBuilder.of(type, rows.length);
          for (int row : rows) {
            if (row < 0) {
              values.add(null);
              continue;
            }
            load.accept(row);
            values.addBytes(value.getBuffer(), 0, Math.toIntExact(value.getLength()));
          }
          return values.build();
        });
  }

  private static TidelogException outOfRange(FieldVector vector, Object value) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The Arrow column %s of type %s has the value %s, which is out of range. Correct it."
            .formatted(vector.getName(), vector.getField().getType(), value));
  }
}
