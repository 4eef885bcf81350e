package dev.tidelog.internal.column;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What all vectors share: a type, a size and a mask of the nulls. */
public abstract sealed class Vector implements ColumnVector
    permits Vector.Nulls, NumberVector, BytesVector, StructVector, ListVector {
  /** What a position is taken to cost, apart from its bytes and its members. */
  public static final int VALUE_BYTES = 12;

  private final DataType type;
  private final int size;

  /** Null if no value is. It may be longer than the vector, and so may the subclasses' arrays. */
  private final boolean @Nullable [] nulls;

  Vector(DataType type, int size, boolean @Nullable [] nulls) {
    this.type = type;
    this.size = size;
    this.nulls = nulls;
  }

  /** Returns a column of a batch. */
  public static Vector of(ColumnBatch batch, int position) {
    if (batch.column(position) instanceof Vector vector) {
      return vector;
    }
    throw new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The column %s is a %s, which Tidelog did not make. Make it with a ColumnBuilder."
            .formatted(
                batch.schema().field(position).name(),
                batch.column(position).getClass().getName()));
  }

  /** Returns a vector of nothing but nulls, which can stand for any type. */
  public static Vector nulls(int size) {
    return new Nulls(size);
  }

  /** Returns a vector that has one value in every position. */
  public static Vector constant(DataType type, @Nullable Object value, int size) {
    Vector one = VectorBuilder.of(type, 1).add(value).build();
    return (one instanceof BytesVector text ? text.sharingText() : one).select(new int[size]);
  }

  @Override
  public final DataType type() {
    return type;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public final boolean isNull(int index) {
    Objects.checkIndex(index, size);
    return nulls != null ? nulls[index] : type == PrimitiveType.VOID;
  }

  /** Returns the end of the run from {@code from} whose values are all null, or all present. */
  public final int endOfRun(int from, int limit) {
    int end = nulls == null ? limit : from + 1;
    while (nulls != null && end < limit && nulls[end] == nulls[from]) {
      end++;
    }
    return end;
  }

  public final boolean hasNull(int from, int to) {
    return from < to && (isNull(from) || endOfRun(from, to) < to);
  }

  /** Tells whether a value is stored exactly as the one before it, or both are null. */
  public final boolean repeatsPrevious(int index) {
    return index > 0 && isSame(index, index - 1);
  }

  final boolean isSame(int one, int other) {
    return (isNull(one) || isNull(other)) ? isNull(one) == isNull(other) : isSameValue(one, other);
  }

  abstract boolean isSameValue(int one, int other);

  /** Returns the memory that some values take, counting shared bytes each time they occur. */
  public long bytes(int from, int to) {
    return (long) VALUE_BYTES * (to - from);
  }

  /** Returns a member of a struct. It is null wherever the struct is. */
  public Vector member(int position) {
    throw new IllegalStateException(type + " has no members");
  }

  @Override
  public abstract Vector select(int... positions);

  final boolean @Nullable [] nulls() {
    return nulls;
  }

  /** Returns the mask for a selection, and checks that its positions exist. */
  final boolean @Nullable [] nullsAt(int[] positions) {
    if (nulls == null) {
      requirePositions(positions);
      return null;
    }
    boolean[] selected = null;
    for (int i = 0; i < positions.length; i++) {
      if (isNull(positions[i])) {
        selected = selected == null ? new boolean[positions.length] : selected;
        selected[i] = true;
      }
    }
    return selected;
  }

  private void requirePositions(int[] positions) {
    for (int position : positions) {
      Objects.checkIndex(position, size);
    }
  }

  @Override
  public boolean getBoolean(int index) {
    throw wrongGetter(index, "getBoolean");
  }

  @Override
  public long getLong(int index) {
    throw wrongGetter(index, "getLong");
  }

  /** Returns a whole number, or {@code otherwise} in place of a null. */
  public final long getLong(int index, long otherwise) {
    return isNull(index) ? otherwise : getLong(index);
  }

  @Override
  public double getDouble(int index) {
    throw wrongGetter(index, "getDouble");
  }

  @Override
  public ByteBuffer getBytes(int index) {
    throw wrongGetter(index, "getBytes");
  }

  private TidelogException wrongGetter(int index, String getter) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The value at %s is %s, which %s cannot return. Read it with get()."
            .formatted(index, isNull(index) ? "null" : "of type " + type, getter));
  }

  static final class Nulls extends Vector {
    Nulls(int size) {
      super(PrimitiveType.VOID, size, null);
    }

    @Override
    public @Nullable Object get(int index) {
      return null;
    }

    @Override
    public Vector member(int position) {
      return this;
    }

    @Override
    boolean isSameValue(int one, int other) {
      return true;
    }

    @Override
    public long bytes(int from, int to) {
      return (long) to - from;
    }

    @Override
    public Vector select(int... positions) {
      return new Nulls(positions.length);
    }
  }
}
