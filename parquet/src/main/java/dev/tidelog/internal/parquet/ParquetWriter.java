package dev.tidelog.internal.parquet;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file, batch by batch, and never closes the stream. Columns take the schema's
 * names and column-mapping ids. It never changes an array that it has given to the stream. After
 * any failure the file must be given up.
 */
public final class ParquetWriter {
  private static final String WRITER = "tidelog version ";

  /** Readers trust a file's statistics only if this has the form that parquet-java gives it. */
  private static final String CREATED_BY =
      WRITER
          + Objects.requireNonNullElse(
              ParquetWriter.class.getPackage().getImplementationVersion(), "0.0.0")
          + " (build 1)";

  private static final long ROW_GROUP_BYTES = 32 << 20;
  private static final int ROW_GROUP_ROWS = 4 << 20;
  private static final long MIN_COPIED_BYTES = 1 << 20;
  private static final long MAX_COPIED_BYTES = ROW_GROUP_BYTES * 3 / 2;

  /** How much may be added before the buffers are measured again. */
  private static final long MEASURE_EVERY_BYTES = 256 << 10;

  private final CountingOutput out;
  private final Codec codec;
  private final WriterSchema layout;
  private final List<RowGroup> groups = new ArrayList<>();

  /**
   * Spark takes old dates for Julian unless the footer names a version of its own that writes ISO
   * dates. Since 3.1 that holds for every kind of timestamp too.
   */
  private final List<KeyValue> properties =
      new ArrayList<>(List.of(new KeyValue("org.apache.spark.version").setValue("3.1.0")));

  private long finishedRows;
  private int groupRows;
  private long measuredBytes;
  private long addedBytes;

  public ParquetWriter(OutputStream out, Schema schema, Codec codec) {
    this(out, schema, codec, Runnable::run);
  }

  /** Returns a writer that compresses on {@code workers}. The file is the same. */
  public ParquetWriter(OutputStream out, Schema schema, Codec codec, Executor workers) {
    this.out = new CountingOutput(out);
    this.codec = codec;
    this.layout = new WriterSchema(schema, new PageEncoder(codec, workers));
  }

  /** Writes a batch whose columns have the schema's types, in its order. */
  public void write(ColumnBatch batch) throws IOException {
    for (int from = 0; from < batch.size(); ) {
      from += write(batch, from, Batching.MAX_BYTES);
    }
  }

  /**
   * Writes rows from {@code from} that take at most so many bytes, and returns how many: 1 or more.
   */
  public int write(ColumnBatch batch, int from, long limit) throws IOException {
    int rows = Batching.rowsWithin(batch, from, Math.min(limit, Batching.MAX_BYTES));
    encode(batch, from, from + rows, Set.of());

    groupRows += rows;
    addedBytes += Batching.bytes(batch, from, from + rows);
    if (addedBytes >= MEASURE_EVERY_BYTES) {
      addedBytes = 0;
      measuredBytes = layout.leaves().stream().mapToLong(LeafWriter::bufferedBytes).sum();
      if (measuredBytes >= ROW_GROUP_BYTES || groupRows >= ROW_GROUP_ROWS) {
        flushRowGroup();
      }
    }
    return rows;
  }

  private void encode(ColumnBatch batch, int from, int to, Set<Integer> except) {
    FieldWriter.Struct root = layout.root();
    for (int i = 0; i < root.positions.length; i++) {
      if (!except.contains(root.positions[i])) {
        root.children[i].write(Vector.of(batch, root.positions[i]), from, to, 0, 0);
      }
    }
  }

  public long rowCount() {
    return finishedRows + groupRows;
  }

  /** Returns about how much memory {@link #flushRowGroup} would free. It is cheap to ask. */
  public long bufferedBytes() {
    return measuredBytes + addedBytes;
  }

  /** Returns the bytes of the finished row groups, and after {@link #finish} the file's size. */
  public long writtenBytes() {
    return out.count();
  }

  /** Adds a note to the footer. */
  public void setProperty(String key, String value) {
    properties.add(new KeyValue(key).setValue(value));
  }

  /** Ends the current row group, if it has rows. */
  public void flushRowGroup() throws IOException {
    if (out.count() == 0) {
      out.writeInt(Footer.MAGIC);
    }
    if (groupRows == 0) {
      return;
    }

    endGroup(groupRows, leaf -> null);
    groupRows = 0;
    measuredBytes = 0;
    addedBytes = 0;
  }

  /** Writes each leaf's chunk: the one that is to be copied, or else the one that it encoded. */
  private void endGroup(long rows, IntFunction<RowGroupBytes.@Nullable Chunk> copied)
      throws IOException {
    layout.leaves().forEach(LeafWriter::endLastPage);
    long start = out.count();
    List<ColumnChunk> chunks = new ArrayList<>();
    for (LeafWriter leaf : layout.leaves()) {
      RowGroupBytes.Chunk stored = copied.apply(chunks.size());
      chunks.add(
          stored != null ? stored.copyTo(out, out.count()) : leaf.writeChunk(out, out.count()));
    }
    finishedRows += rows;
    long expanded =
        chunks.stream().mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size()).sum();
    groups.add(
        new RowGroup(chunks, expanded, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(out.count() - start));
    out.drain();
  }

  /** Tells whether a file has exactly this one's columns. */
  public boolean hasLayoutOf(ParquetReader file) {
    return layout.elements().equals(file.footer().metadata().getSchema());
  }

  /**
   * Returns the columns, by position, that are worth copying from a row group as they are stored.
   * Only our own files qualify: their pages have checksums, their calendar is ours, and their
   * statistics are exact. Small groups are better merged, and a very large one is not held in
   * memory.
   */
  public Set<Integer> copyableColumns(ParquetReader file, int group) {
    Footer footer = file.footer();
    long bytes = footer.group(group).getTotal_compressed_size();
    if (!String.valueOf(footer.metadata().getCreated_by()).startsWith(WRITER)
        || bytes < MIN_COPIED_BYTES
        || bytes > MAX_COPIED_BYTES) {
      return Set.of();
    }
    Set<Integer> columns = new HashSet<>();
    List<ParquetNode> ours = ParquetNode.root(layout.elements()).children();
    for (int i = 0; i < ours.size(); i++) {
      ParquetNode column = ours.get(i);
      if (file.errors().guard(() -> canCopy(column, footer, group))) {
        columns.add(layout.root().positions[i]);
      }
    }
    return columns;
  }

  private boolean canCopy(ParquetNode column, Footer footer, int group) {
    ParquetNode stored = footer.root().child(column.name());
    if (stored == null || !stored.hasLayoutOf(column)) {
      return false;
    }
    for (int leaf = column.firstColumn(); leaf < column.endColumn(); leaf++) {
      ColumnMetaData chunk =
          footer.chunk(group, stored.firstColumn() + leaf - column.firstColumn());
      if (chunk.getCodec() != codec.inFooter() || !layout.statesStatistics(leaf, chunk)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Appends a row group of which some {@linkplain #copyableColumns columns} are copied without
   * being decoded. Their checksums are verified on the way.
   *
   * @param others all rows of the group, in batches of this file's schema, for the other columns
   */
  public void copyRowGroup(
      ParquetReader file, int group, Set<Integer> copied, Iterator<ColumnBatch> others)
      throws IOException {
    flushRowGroup();
    long rows = 0;
    while (others.hasNext()) {
      ColumnBatch batch = others.next();
      encode(batch, 0, batch.size(), copied);
      rows += batch.size();
    }
    if (rows != file.footer().group(group).getNum_rows()) {
      throw new IllegalArgumentException(
          "A row group cannot be copied with " + rows + " of its rows");
    }
    Map<Integer, Integer> sources = new HashMap<>();
    List<ParquetNode> ours = ParquetNode.root(layout.elements()).children();
    for (int i = 0; i < ours.size(); i++) {
      ParquetNode column = ours.get(i);
      if (copied.contains(layout.root().positions[i])) {
        int first = Objects.requireNonNull(file.footer().root().child(column.name())).firstColumn();
        for (int leaf = column.firstColumn(); leaf < column.endColumn(); leaf++) {
          sources.put(leaf, first + leaf - column.firstColumn());
        }
      }
    }
    RowGroupBytes stored = file.errors().guard(() -> RowGroupBytes.read(file, group));
    sources.forEach(
        (leaf, source) ->
            file.errors()
                .guard(
                    () -> {
                      layout.countCopied(leaf, file.footer().chunk(group, source));
                      return true;
                    }));
    endGroup(rows, leaf -> sources.containsKey(leaf) ? stored.chunk(sources.get(leaf)) : null);
  }

  /**
   * Appends a whole row group of a file with {@linkplain #hasLayoutOf the same layout}. If it is
   * damaged, nothing of it is written. Its rows are not in the statistics.
   */
  public void copyRowGroup(ParquetReader file, int group) throws IOException {
    flushRowGroup();
    RowGroupBytes stored = file.errors().guard(() -> RowGroupBytes.read(file, group));
    endGroup(file.footer().group(group).getNum_rows(), stored::chunk);
  }

  /** Writes the last row group and the footer. */
  public List<LeafStatistics> finish() throws IOException {
    flushRowGroup();
    ColumnOrder byType = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    FileMetaData footer =
        new FileMetaData(1, layout.elements(), finishedRows, groups)
            .setCreated_by(CREATED_BY)
            .setKey_value_metadata(properties)
            .setColumn_orders(Collections.nCopies(layout.leaves().size(), byType));
    long start = out.count();
    Util.writeFileMetaData(footer, out);
    out.writeInt(Math.toIntExact(out.count() - start));
    out.writeInt(Footer.MAGIC);
    out.drain();
    return layout.statistics();
  }
}
