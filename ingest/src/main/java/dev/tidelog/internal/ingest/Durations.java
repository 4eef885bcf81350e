package dev.tidelog.internal.ingest;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.IntervalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Arrow's durations, which {@code ParquetFiles} reads as longs with a unit in their field's
 * metadata.
 */
final class Durations {
  private static final String UNIT = "tidelog.durationUnit";

  private Durations() {}

  static @Nullable ChronoUnit unitOf(Field field) {
    return field.metadata().text(UNIT).map(ChronoUnit::valueOf).orElse(null);
  }

  /** Returns the columns as a new table gets them. */
  static Schema asIntervals(Schema struct) {
    return new Schema(
        struct.fields().stream()
            .map(field -> field.withType(asIntervals(field.type(), unitOf(field))))
            .toList());
  }

  private static DataType asIntervals(DataType type, @Nullable ChronoUnit unit) {
    if (type instanceof Schema struct) {
      return asIntervals(struct);
    } else if (type instanceof ArrayType array) {
      return ArrayType.of(asIntervals(array.element(), unit));
    } else if (type instanceof MapType map) {
      return MapType.of(map.key(), asIntervals(map.value(), unit));
    }
    return unit != null && type == PrimitiveType.LONG ? IntervalType.DAY_TIME : type;
  }

  /** Whether a column of this type would hold a duration as a bare count. */
  static boolean areCountedIn(DataType type) {
    return type instanceof ArrayType array
        ? areCountedIn(array.element())
        : type instanceof MapType map ? areCountedIn(map.value()) : TypeUnion.isNumber(type);
  }
}
