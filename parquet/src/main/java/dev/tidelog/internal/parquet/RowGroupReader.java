package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;

/** The rows of one row group, a batch at a time. Memory does not grow with the group's size. */
public final class RowGroupReader implements Iterator<ColumnBatch> {

  private static final int MAX_ROWS = 4096;

  /** The stored bytes that all columns together hold at one time. */
  private static final int WINDOWS_BYTES = 8 << 20;

  private static final int MIN_WINDOW_BYTES = 16 << 10;

  /** Fetching a gap this small is cheaper than a second request. */
  private static final int MAX_GAP_BYTES = 64 << 10;

  private final FileErrors errors;
  private final Schema schema;
  private final Assembler[] columns;
  private final LeafReader[] readers;
  private final int batchRows;
  private long left;
  private long toSkip;

  RowGroupReader(
      ParquetReader file, int group, Schema schema, Assembler[] columns, List<ParquetNode> leaves)
      throws IOException {
    this.errors = file.errors();
    this.schema = schema;
    this.columns = columns;
    this.left = file.footer().group(group).getNum_rows();
    this.readers = new LeafReader[left == 0 ? 0 : leaves.size()];
    List<ColumnMetaData> chunks = new ArrayList<>();
    double bytes = 1;
    for (int i = 0; i < readers.length; i++) {
      ParquetNode leaf = leaves.get(i);
      ColumnMetaData chunk = file.footer().chunk(group, leaf.firstColumn());
      require(chunk.getType() == leaf.physical(), "a column is not of its schema's type");
      require(
          leaf.repetition() > 0 || chunk.getNum_values() == left,
          "a column and its row group differ in length");
      chunks.add(chunk);
      bytes += size(chunk);
    }
    this.batchRows = (int) Math.max(1, Math.min(MAX_ROWS, Batching.MAX_BYTES / bytes * left));
    ChunkInput[] inputs = open(file.source(), chunks);
    for (int i = 0; i < readers.length; i++) {
      // Each leaf may take its usual share of a batch, and an equal share on top of that.
      double share = size(chunks.get(i)) / bytes + 1.0 / readers.length;
      readers[i] =
          new LeafReader(
              leaves.get(i), chunks.get(i), inputs[i], (long) (share * Batching.MAX_BYTES));
    }
  }

  private static double size(ColumnMetaData chunk) {
    return Math.max(
        0,
        chunk.getTotal_uncompressed_size()
            + (double) chunk.getNum_values() * LeafReader.ENTRY_BYTES);
  }

  /** Neighbours that are small enough to be held whole are fetched in one request. */
  private static ChunkInput[] open(RangeReader source, List<ColumnMetaData> chunks)
      throws IOException {
    long total = chunks.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum();
    int window =
        total <= WINDOWS_BYTES
            ? WINDOWS_BYTES
            : Math.max(MIN_WINDOW_BYTES, WINDOWS_BYTES / chunks.size());
    List<Integer> order =
        IntStream.range(0, chunks.size())
            .boxed()
            .sorted(Comparator.comparingLong(i -> Footer.startOf(chunks.get(i))))
            .toList();
    ChunkInput[] inputs = new ChunkInput[chunks.size()];
    for (int from = 0, to = 0; from < order.size(); from = to) {
      long start = Footer.startOf(chunks.get(order.get(from)));
      long end = start;
      for (; to < order.size(); to++) {
        ColumnMetaData chunk = chunks.get(order.get(to));
        if (Footer.startOf(chunk) > end + MAX_GAP_BYTES || Footer.endOf(chunk) - start > window) {
          break;
        }
        end = Math.max(end, Footer.endOf(chunk));
      }
      to = Math.max(to, from + 1);
      ByteBuffer held = ByteBuffer.allocate((int) (end - start));
      if (end > start) {
        source.readFully(start, held.array(), 0, held.capacity());
      }
      for (int i : order.subList(from, to)) {
        long first = Footer.startOf(chunks.get(i));
        long last = Footer.endOf(chunks.get(i));
        ByteBuffer head = held.slice((int) (first - start), (int) (Math.min(last, end) - first));
        inputs[i] = new ChunkInput(source, first, last, head, window);
      }
    }
    return inputs;
  }

  /** Spares memory traffic for a caller that never looks at a batch after asking for the next. */
  public RowGroupReader reusingPages() {
    for (LeafReader reader : readers) {
      reader.reusesPages = true;
    }
    return this;
  }

  /** Lets workers decompress each column's next page while this one's thread decodes. */
  public RowGroupReader decompressingOn(Executor workers) {
    for (LeafReader reader : readers) {
      reader.decompressAhead(workers);
    }
    return this;
  }

  @Override
  public boolean hasNext() {
    return left > 0;
  }

  @Override
  public ColumnBatch next() {
    return next(batchRows);
  }

  /** Passes over rows, at no cost unless later ones are read. */
  public void skip(long rows) {
    left -= rows;
    toSkip += rows;
  }

  /** Returns a batch of at least one row and at most {@code most}. */
  public ColumnBatch next(int most) {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return errors.guard(() -> decode(Math.min(most, batchRows)));
  }

  private ColumnBatch decode(int most) throws IOException {
    int rows = (int) Math.min(left, most);
    for (LeafReader reader : readers) {
      reader.skip(toSkip);
      rows = reader.fill(rows);
    }
    toSkip = 0;
    for (LeafReader reader : readers) {
      reader.cut(rows);
    }
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = columns[i].assemble(readers, rows);
    }
    left -= rows;
    return ColumnBatch.of(schema, rows, vectors);
  }
}
