package dev.tidelog.bench;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructType;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.IntStream;

/** {@link MixedRows} as Kernel's vectors, with no boxing and no copies. */
final class KernelBatches {
  static final StructType SCHEMA =
      DataTypeJsonSerDe.deserializeStructType(MixedRows.SCHEMA.toJson());

  private KernelBatches() {}

  static Iterator<FilteredColumnarBatch> of(int rows) {
    return IntStream.iterate(0, first -> first < rows, first -> first + MixedRows.BATCH)
        .mapToObj(
            first -> {
              int size = Math.min(MixedRows.BATCH, rows - first);
              ColumnVector[] columns =
                  IntStream.range(0, SCHEMA.length())
                      .mapToObj(column -> new Computed(column, first, size))
                      .toArray(ColumnVector[]::new);
              return new FilteredColumnarBatch(
                  new DefaultColumnarBatch(size, SCHEMA, columns), Optional.empty());
            })
        .iterator();
  }

  static void read(ColumnarBatch batch, MixedRows seen) {
    ColumnVector[] columns =
        IntStream.range(0, SCHEMA.length())
            .mapToObj(batch::getColumnVector)
            .toArray(ColumnVector[]::new);
    for (int row = 0; row < batch.getSize(); row++) {
      seen.add(
          columns[0].getLong(row),
          columns[1].getInt(row),
          columns[2].getDouble(row),
          columns[3].getString(row),
          columns[4].getString(row),
          columns[5].getBoolean(row),
          columns[6].getInt(row),
          columns[7].getLong(row));
    }
  }

  private record Computed(int column, long first, int getSize) implements ColumnVector {
    @Override
    public DataType getDataType() {
      return SCHEMA.at(column).getDataType();
    }

    @Override
    public boolean isNullAt(int row) {
      return false;
    }

    @Override
    public long getLong(int row) {
      return column == 0 ? first + row : MixedRows.epochMicros(first + row);
    }

    @Override
    public int getInt(int row) {
      return column == 1 ? MixedRows.quantity(first + row) : MixedRows.epochDay(first + row);
    }

    @Override
    public double getDouble(int row) {
      return MixedRows.price(first + row);
    }

    @Override
    public String getString(int row) {
      return column == 3 ? MixedRows.city(first + row) : MixedRows.code(first + row);
    }

    @Override
    public boolean getBoolean(int row) {
      return MixedRows.paid(first + row);
    }

    @Override
    public void close() {}
  }
}
