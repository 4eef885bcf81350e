package dev.tidelog.internal.parquet;

import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import org.jspecify.annotations.Nullable;

/** A column of structs, or all columns of a batch. Its rows are views and copy nothing. */
public final class StructVector extends Vector {
  private final Schema schema;
  private final Vector[] members;
  private final int size;

  /** Returns a batch of {@code size} rows, and takes the array over. */
  public StructVector(Schema schema, Vector[] members, int size) {
    this(schema, members, size, null);
  }

  StructVector(Schema schema, Vector[] members, int size, boolean @Nullable [] nulls) {
    super(nulls);
    this.schema = schema;
    this.members = members;
    this.size = size;
  }

  public int size() {
    return size;
  }

  @Override
  public Vector member(int position) {
    return members[position];
  }

  @Override
  public @Nullable Row get(int index) {
    return isNull(index) ? null : row(index);
  }

  /** Returns a row that is known not to be null. */
  public Row row(int index) {
    return new View(index);
  }

  private final class View extends Row {
    private final int row;

    View(int row) {
      this.row = row;
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public @Nullable Object get(int index) {
      return members[index].get(row);
    }

    @Override
    public boolean isNull(int index) {
      return members[index].isNull(row);
    }

    @Override
    public long getLong(int index) {
      return members[index] instanceof Conversion.Integers integers && !integers.isNull(row)
          ? integers.getLong(row, 0)
          : super.getLong(index);
    }
  }
}
