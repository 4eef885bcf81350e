package dev.tidelog.internal.parquet;

import dev.tidelog.data.Row;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One column of a batch. It never changes, and makes a value's object only when asked for it. */
public abstract class Vector {
  /** A column of nothing but nulls. */
  public static final Vector NULLS = constant(null);

  private final boolean @Nullable [] nulls;

  Vector(boolean @Nullable [] nulls) {
    this.nulls = nulls;
  }

  /** Returns a column that has one value in every position. */
  public static Vector constant(@Nullable Object value) {
    return new Vector(null) {
      @Override
      public boolean isNull(int index) {
        return value == null;
      }

      @Override
      public @Nullable Object get(int index) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
      }
    };
  }

  /** Returns a column whose values, none of them null, come from their positions. */
  public static Vector computed(IntFunction<Object> values) {
    return new Vector(null) {
      @Override
      public Object get(int index) {
        return values.apply(index);
      }
    };
  }

  static Vector of(@Nullable Object[] values) {
    return new Vector(null) {
      @Override
      public boolean isNull(int index) {
        return values[index] == null;
      }

      @Override
      public @Nullable Object get(int index) {
        return values[index];
      }
    };
  }

  public boolean isNull(int index) {
    return nulls != null && nulls[index];
  }

  /** Returns a value in the form that {@link Row#get} promises. */
  public abstract @Nullable Object get(int index);

  /** Returns a whole number without boxing it, or {@code otherwise} in place of a null. */
  public long getLong(int index, long otherwise) {
    return get(index) instanceof Number number ? number.longValue() : otherwise;
  }

  /** Returns a member of a struct column. It is null wherever the struct is. */
  public Vector member(int position) {
    return NULLS;
  }
}
