package dev.tidelog.internal.parquet;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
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
 * Writes one Parquet file, row by row, and never closes the stream. Columns take the schema's names
 * and column-mapping ids. After any failure the file must be given up.
 */
public final class ParquetWriter {
  /** Readers trust a file's statistics only if this has the form that parquet-java gives it. */
  private static final String CREATED_BY =
      "tidelog version "
          + Objects.requireNonNullElse(
              ParquetWriter.class.getPackage().getImplementationVersion(), "0.0.0")
          + " (build 1)";

  private static final long ROW_GROUP_BYTES = 32 << 20;
  private static final int ROW_GROUP_ROWS = 4 << 20;

  /** How much may be added before the buffers are measured again. */
  private static final long MEASURE_EVERY_BYTES = 256 << 10;

  private final CountingOutput out;
  private final Schema schema;
  private final WriterSchema layout;
  private final List<RowGroup> groups = new ArrayList<>();
  private final List<KeyValue> properties = new ArrayList<>();
  private long rowCount;
  private int groupRows;
  private long measuredBytes;
  private long addedBytes;

  public ParquetWriter(OutputStream out, Schema schema, Codec codec) {
    this(out, schema, codec, Runnable::run);
  }

  /** Returns a writer that compresses on {@code workers}. The file is the same. */
  public ParquetWriter(OutputStream out, Schema schema, Codec codec, Executor workers) {
    this.out = new CountingOutput(out);
    this.schema = schema;
    this.layout = new WriterSchema(schema, new PageEncoder(codec, workers));
  }

  /** Writes a row whose values are in the schema's order and have exactly its Java classes. */
  public void write(Row row) throws IOException {
    add(row);
  }

  /** Writes a row given as an array, which can be reused. So can any struct in it be given. */
  public void write(@Nullable Object[] values) throws IOException {
    add(values);
  }

  /**
   * Writes several such arrays a column at a time, which is faster. They count as one addition to
   * the buffers, so keep them to a few megabytes.
   */
  public void writeAll(List<@Nullable Object[]> rows) throws IOException {
    add(rows.size(), () -> layout.root().writeRows(rows.toArray()));
  }

  private void add(Object row) throws IOException {
    add(1, () -> layout.root().write(row, 0));
  }

  private void add(int rows, LongSupplier writing) throws IOException {
    try {
      addedBytes += writing.getAsLong();
    } catch (ClassCastException
        | ArithmeticException
        | IllegalArgumentException
        | IndexOutOfBoundsException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "%s does not fit %s: %s. Give each value its column's type."
              .formatted(
                  rows == 1
                      ? "Row " + (rowCount + 1)
                      : "One of rows " + (rowCount + 1) + " to " + (rowCount + rows),
                  schema,
                  String.valueOf(e.getMessage()).split(" \\(", 2)[0]),
          e);
    }
    rowCount += rows;
    groupRows += rows;
    if (addedBytes >= MEASURE_EVERY_BYTES) {
      addedBytes = 0;
      measuredBytes = layout.leaves().stream().mapToLong(LeafWriter::bufferedBytes).sum();
      if (measuredBytes >= ROW_GROUP_BYTES || groupRows >= ROW_GROUP_ROWS) {
        flushRowGroup();
      }
    }
  }

  public long rowCount() {
    return rowCount;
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
    layout.root().settle();
    layout.leaves().forEach(LeafWriter::endLastPage);
    long start = out.count();
    List<ColumnChunk> chunks = new ArrayList<>();
    for (LeafWriter leaf : layout.leaves()) {
      chunks.add(leaf.writeChunk(out, out.count()));
    }
    endGroup(chunks, groupRows, start);
    groupRows = 0;
    measuredBytes = 0;
    addedBytes = 0;
  }

  private void endGroup(List<ColumnChunk> chunks, long rows, long start) throws IOException {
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
   * Appends a row group of a file with {@linkplain #hasLayoutOf the same layout} without decoding
   * it. Its checksums are verified on the way. Its rows are not in the statistics.
   */
  public void copyRowGroup(ParquetReader file, int group) throws IOException {
    flushRowGroup();
    long start = out.count();
    List<ColumnChunk> chunks = new ArrayList<>();
    RowGroupBytes stored = file.errors().guard(() -> RowGroupBytes.read(file, group));
    out.write(stored.bytes().array());
    for (int column = 0; column < layout.leaves().size(); column++) {
      ColumnMetaData chunk = file.footer().chunk(group, column).deepCopy();
      long shift = start - stored.start();
      chunk.setData_page_offset(chunk.getData_page_offset() + shift);
      if (chunk.isSetDictionary_page_offset()) {
        chunk.setDictionary_page_offset(chunk.getDictionary_page_offset() + shift);
      }
      chunks.add(new ColumnChunk(0).setMeta_data(chunk));
    }
    long rows = file.footer().group(group).getNum_rows();
    rowCount += rows;
    endGroup(chunks, rows, start);
  }

  /** Writes the last row group and the footer. */
  public List<LeafStatistics> finish() throws IOException {
    flushRowGroup();
    ColumnOrder byType = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    FileMetaData footer =
        new FileMetaData(1, layout.elements(), rowCount, groups)
            .setCreated_by(CREATED_BY)
            .setKey_value_metadata(properties.isEmpty() ? null : properties)
            .setColumn_orders(Collections.nCopies(layout.leaves().size(), byType));
    long start = out.count();
    Util.writeFileMetaData(footer, out);
    out.writeInt(Math.toIntExact(out.count() - start));
    out.writeInt(Footer.MAGIC);
    out.drain();
    return layout.statistics();
  }
}
