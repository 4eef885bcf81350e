package dev.tidelog.arrow;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/** An Arrow stream as column batches. They are copies, since a reader reuses its buffers. */
final class ReaderBatches implements Iterator<ColumnBatch> {
  private static final int MAX_ROWS = 4096;

  private final ArrowReader reader;
  private final VectorSchemaRoot root;
  private final List<ArrowColumn> columns;
  private final Schema schema;
  private int next;
  private int size;
  private boolean ended;

  private ReaderBatches(ArrowReader reader) throws IOException {
    this.reader = reader;
    this.root = reader.getVectorSchemaRoot();
    this.columns =
        root.getFieldVectors().stream().map(vector -> ArrowColumn.of(vector, reader, 0)).toList();
    this.schema = ArrowColumn.struct(root.getFieldVectors(), columns);
  }

  static ColumnBatches of(ArrowReader reader) {
    try {
      ReaderBatches batches = new ReaderBatches(reader);
      return ColumnBatches.of(batches.schema, batches, () -> close(reader));
    } catch (IOException | RuntimeException failure) {
      close(reader);
      throw failure instanceof RuntimeException unchecked ? unchecked : unreadable(failure);
    }
  }

  @Override
  public boolean hasNext() {
    try {
      while (next == size && !ended) {
        ended = !reader.loadNextBatch();
        size = ended ? 0 : root.getRowCount();
        next = 0;
      }
      return next < size;
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  @Override
  public ColumnBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int[] rows = IntStream.range(next, next + Math.min(size - next, MAX_ROWS)).toArray();
    next += rows.length;
    return Batching.batch(schema, rows.length, i -> columns.get(i).copy().apply(rows));
  }

  private static void close(ArrowReader reader) {
    try {
      reader.close();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  private static TidelogException unreadable(Exception cause) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The Arrow stream failed: "
            + cause.getMessage()
            + ". Check its source, and write it again.",
        cause);
  }
}
