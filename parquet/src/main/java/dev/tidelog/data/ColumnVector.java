package dev.tidelog.data;

import dev.tidelog.schema.DataType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in a {@link ColumnBatch}. It is immutable. Vectors come from a scan or
 * from a {@code ColumnBuilder}; do not implement this interface, which may gain methods.
 *
 * <p>The typed getters make no object. They fail with {@code INVALID_INPUT} for a null and for a
 * type that they do not name.
 */
public interface ColumnVector {
  /** Returns the type of the values. A vector of nothing but nulls may say {@code void}. */
  DataType type();

  /** Returns the number of values, nulls included. */
  int size();

  /** Tells whether a value is null. */
  boolean isNull(int index);

  /** Returns a value of any type, as {@link Row#get} does. */
  @Nullable Object get(int index);

  /** Returns a boolean. */
  boolean getBoolean(int index);

  /** Returns a whole number, a date in days since 1970, or a timestamp in microseconds. */
  long getLong(int index);

  /** Returns a float or a double. */
  double getDouble(int index);

  /** Returns a read-only view of a binary value, or of a string as it is stored: undecoded. */
  ByteBuffer getBytes(int index);

  /** Returns the values at these positions, in this order. */
  ColumnVector select(int... positions);
}
