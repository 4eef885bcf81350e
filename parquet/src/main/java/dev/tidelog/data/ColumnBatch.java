package dev.tidelog.data;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held as one typed vector for each column. It is immutable, and stays valid after the
 * scan that made it has moved on. Text stays the bytes that were stored until a {@code String} is
 * asked for.
 */
public final class ColumnBatch {
  private final Schema schema;
  private final ColumnVector[] vectors;
  private final int size;

  /** The positions in the vectors of this batch's rows, or null if it has them all. */
  private final int @Nullable [] selection;

  /** The columns with the selection applied, each made when it is first asked for. */
  private final @Nullable ColumnVector[] selected;

  private ColumnBatch(Schema schema, ColumnVector[] vectors, int size, int @Nullable [] selection) {
    this.schema = schema;
    this.vectors = vectors;
    this.size = size;
    this.selection = selection;
    this.selected = selection == null ? vectors : new ColumnVector[vectors.length];
  }

  /** Returns a batch of {@code size} rows, given a vector of that size for each field in order. */
  public static ColumnBatch of(Schema schema, int size, ColumnVector... columns) {
    if (columns.length != schema.size() || size < 0) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "A batch of %s rows has %s vectors for the columns %s. Give a size of 0 or more, and one vector for each column."
              .formatted(size, columns.length, schema.names()));
    }
    for (int i = 0; i < columns.length; i++) {
      DataType type = columns[i].type();
      if (columns[i].size() != size
          || (type != PrimitiveType.VOID && !type.equals(schema.field(i).type()))) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The column '%s' of a batch of %s rows is given %s values of type %s. Give it one value of its type for each row."
                .formatted(schema.field(i), size, columns[i].size(), type));
      }
    }
    return new ColumnBatch(schema, columns.clone(), size, null);
  }

  /** Returns the columns. */
  public Schema schema() {
    return schema;
  }

  /** Returns the number of rows. */
  public int size() {
    return size;
  }

  /** Returns the column at a position. Its indexes are this batch's row numbers. */
  public ColumnVector column(int position) {
    ColumnVector column = selected[position];
    if (column == null) {
      column = vectors[position].select(requireNonNull(selection));
      selected[position] = column;
    }
    return column;
  }

  /** Returns the column with a name, or fails with {@code INVALID_INPUT}. */
  public ColumnVector column(String name) {
    return column(schema.position(name));
  }

  /** Returns a view of one row. */
  public Row row(int index) {
    return new RowView(position(index));
  }

  /** Returns the rows with these numbers, in this order. No column is copied until it is read. */
  public ColumnBatch select(int... rows) {
    int[] positions = new int[rows.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = position(rows[i]);
    }
    return new ColumnBatch(schema, vectors, positions.length, positions);
  }

  private int position(int row) {
    return selection == null ? Objects.checkIndex(row, size) : selection[row];
  }

  private final class RowView extends Row {
    private final int position;

    RowView(int position) {
      this.position = position;
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public @Nullable Object get(int index) {
      return vectors[index].get(position);
    }

    @Override
    public boolean isNull(int index) {
      return vectors[index].isNull(position);
    }

    @Override
    public long getLong(int index) {
      DataType type = vectors[index].type();
      return (type == PrimitiveType.LONG || type == PrimitiveType.INTEGER) && !isNull(index)
          ? vectors[index].getLong(position)
          : super.getLong(index);
    }
  }
}
