package dev.tidelog.internal.column;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes batches of a bounded size: from rows, and from batches of any size. */
public final class Batching {
  /** A batch ends once its values take this much. Only a single row can take far more. */
  public static final int MAX_BYTES = 2 << 20;

  private static final int MAX_ROWS = 8192;

  private Batching() {}

  /** Returns rows as batches: those of which they are a view, or else new ones. */
  public static Iterator<ColumnBatch> of(Rows rows) {
    Optional<ColumnBatches> own = ColumnBatches.behind(rows);
    return own.isPresent() ? bounded(own.get().iterator()) : of(rows.schema(), rows.iterator());
  }

  /** Gathers rows whose values are in a schema's order and have exactly its Java classes. */
  public static Iterator<ColumnBatch> of(Schema schema, Iterator<Row> rows) {
    return new Iterator<>() {
      private long count;
      private int lastSize = 16;

      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public ColumnBatch next() {
        VectorBuilder batch = VectorBuilder.of(schema, lastSize);
        do {
          Row row = rows.next();
          count++;
          try {
            batch.add(Objects.requireNonNull(row));
          } catch (ClassCastException | ArithmeticException | IndexOutOfBoundsException e) {
            throw new TidelogException(
                ErrorCode.INVALID_INPUT,
                "Row %s does not fit %s: %s. Give each value its column's type."
                    .formatted(count, schema, String.valueOf(e.getMessage()).split(" \\(", 2)[0]),
                e);
          }
        } while (batch.size() < MAX_ROWS && batch.bytes() < MAX_BYTES && rows.hasNext());
        lastSize = batch.size();
        Vector structs = batch.build();
        return batch(schema, structs.size(), structs::member);
      }
    };
  }

  /** Cuts batches that are too large into pieces, and drops empty ones. */
  public static Iterator<ColumnBatch> bounded(Iterator<ColumnBatch> batches) {
    return new Iterator<>() {
      private ColumnBatch batch = ColumnBatch.of(Schema.of(), 0);
      private int from;

      @Override
      public boolean hasNext() {
        while (from == batch.size() && batches.hasNext()) {
          batch = batches.next();
          from = 0;
        }
        return from < batch.size();
      }

      @Override
      public ColumnBatch next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        int start = from;
        from += rowsWithin(batch, start, 2L * MAX_BYTES);
        return from - start == batch.size()
            ? batch
            : batch.select(IntStream.range(start, from).toArray());
      }
    };
  }

  /**
   * Returns a number of rows from {@code from} that take at most so many bytes, but at least one.
   */
  public static int rowsWithin(ColumnBatch batch, int from, long limit) {
    int rows = Math.min(batch.size() - from, 2 * MAX_ROWS);
    while (rows > 1 && bytes(batch, from, from + rows) > limit) {
      rows /= 2;
    }
    return rows;
  }

  /** Returns the memory that some rows take. */
  public static long bytes(ColumnBatch batch, int from, int to) {
    long bytes = 0;
    for (int i = 0; i < batch.schema().size(); i++) {
      bytes += Vector.of(batch, i).bytes(from, to);
    }
    return bytes;
  }

  /** Returns a batch whose columns come from their positions. */
  public static ColumnBatch batch(Schema schema, int size, IntFunction<ColumnVector> column) {
    ColumnVector[] columns = new ColumnVector[schema.size()];
    Arrays.setAll(columns, column);
    return ColumnBatch.of(schema, size, columns);
  }

  /** Returns the rows of a batch whose bits are set. */
  public static ColumnBatch select(ColumnBatch batch, BitSet rows) {
    int count = rows.cardinality();
    if (count == batch.size()) {
      return batch;
    }
    int[] positions = new int[count];
    for (int filled = 0, from = rows.nextSetBit(0); from >= 0; from = rows.nextSetBit(from)) {
      for (int end = rows.nextClearBit(from); from < end; from++) {
        positions[filled++] = from;
      }
    }
    return batch.select(positions);
  }
}
