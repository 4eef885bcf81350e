package dev.tidelog.internal.parquet;

import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.schema.DataType;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a leaf's stored values become a vector of some type. {@link LeafConversions} picks one. */
@FunctionalInterface
interface Conversion {
  /** Returns the vector for the first {@code count} values, which it takes over. */
  Vector vector(LeafValues values, int count, boolean @Nullable [] nulls);

  /** For values that are stored in their vector's own form. */
  static Conversion none(DataType type) {
    return (values, count, nulls) -> values.toVector(type, count, nulls);
  }

  /** For numbers that need another unit, or a check of their range. */
  static Conversion ofBits(DataType type, @Nullable LongUnaryOperator adjust) {
    return (values, count, nulls) -> {
      for (int i = 0; adjust != null && i < count; i++) {
        values.bits[i] = adjust.applyAsLong(values.bits[i]);
      }
      return values.toVector(type, count, nulls);
    };
  }

  /** Makes a Java value of a stored one. */
  @FunctionalInterface
  interface Decoder {
    Object decode(Vector stored, int index);
  }

  /** For the rare forms that go through a Java value. */
  default Conversion then(DataType type, Decoder decoder) {
    return (values, count, nulls) -> {
      Vector stored = vector(values, count, nulls);
      VectorBuilder converted = VectorBuilder.of(type, stored.size());
      for (int i = 0; i < stored.size(); i++) {
        converted.add(stored.isNull(i) ? null : decoder.decode(stored, i));
      }
      return converted.build();
    };
  }
}
