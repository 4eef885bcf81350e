package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import dev.tidelog.storage.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;

/** A file's table of contents, checked against itself and against the file's size. */
final class Footer {
  /** "PAR1" and "PARE" as little-endian numbers. */
  static final int MAGIC = 0x31524150;

  private static final int ENCRYPTED_MAGIC = 0x45524150;
  private static final int TRAILER_BYTES = 8;

  private final FileMetaData metadata;
  private final ParquetNode root;
  private final long start;
  private final long[] firstRows;
  private final Map<String, String> properties = new HashMap<>();

  private Footer(FileMetaData metadata, long start) {
    this.metadata = metadata;
    this.root = ParquetNode.root(metadata.getSchema());
    this.start = start;
    this.firstRows = new long[metadata.getRow_groupsSize() + 1];
    for (int i = 0; i < metadata.getRow_groupsSize(); i++) {
      RowGroup group = group(i);
      require(group.getNum_rows() >= 0, "a row group has a negative number of rows");
      require(group.getColumnsSize() == root.endColumn(), "a row group lacks some columns");
      firstRows[i + 1] = Math.addExact(firstRows[i], group.getNum_rows());
    }
    if (groups() > 0) {
      requireSameNames(root);
    }
    // Some old writers leave the total at zero.
    require(
        metadata.getNum_rows() == 0 || metadata.getNum_rows() == firstRow(groups()),
        "its row groups do not add up to its number of rows");
    if (metadata.isSetKey_value_metadata()) {
      for (KeyValue pair : metadata.getKey_value_metadata()) {
        properties.put(pair.getKey(), pair.isSetValue() ? pair.getValue() : "");
      }
    }
  }

  /** A footer has no checksum, and a name damaged in the schema would read as a missing column. */
  private void requireSameNames(ParquetNode node) {
    if (node.isLeaf()) {
      ColumnMetaData chunk = group(0).getColumns().get(node.firstColumn()).getMeta_data();
      require(
          chunk == null || String.join(".", chunk.getPath_in_schema()).equals(node.path()),
          "its schema and its row groups name different columns");
    }
    node.children().forEach(this::requireSameNames);
  }

  static Footer read(RangeReader source, long size) throws IOException {
    require(size >= TRAILER_BYTES + Integer.BYTES, "it is too short to be a Parquet file");
    ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    source.readFully(size - TRAILER_BYTES, trailer.array(), 0, TRAILER_BYTES);
    int length = trailer.getInt();
    int magic = trailer.getInt();
    require(magic != ENCRYPTED_MAGIC, "it is encrypted");
    require(magic == MAGIC, "it is not a Parquet file, or it was cut short");
    long start = size - TRAILER_BYTES - length;
    require(length > 0 && start >= Integer.BYTES, "its footer is longer than the file");
    MalformedParquetException.requireRoom(length, "its footer");
    ChunkInput bytes =
        new ChunkInput(source, start, start + length, ByteBuffer.allocate(0), length);
    return new Footer(Thrift.read(new FileMetaData(), bytes, length, "its footer"), start);
  }

  FileMetaData metadata() {
    return metadata;
  }

  ParquetNode root() {
    return root;
  }

  Map<String, String> properties() {
    return properties;
  }

  int groups() {
    return firstRows.length - 1;
  }

  RowGroup group(int group) {
    return metadata.getRow_groups().get(group);
  }

  long firstRow(int group) {
    return firstRows[group];
  }

  ColumnMetaData chunk(int group, int column) {
    ColumnChunk chunk = group(group).getColumns().get(column);
    require(chunk.isSetMeta_data() && !chunk.isSetCrypto_metadata(), "a column is encrypted");
    require(!chunk.isSetFile_path() || chunk.getFile_path().isEmpty(), "a column is elsewhere");
    ColumnMetaData stored = chunk.getMeta_data();
    require(
        startOf(stored) >= 0
            && stored.getTotal_compressed_size() >= 0
            && stored.getTotal_compressed_size() <= start - startOf(stored),
        "a column lies outside the file");
    return stored;
  }

  static long startOf(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  static long endOf(ColumnMetaData chunk) {
    return startOf(chunk) + chunk.getTotal_compressed_size();
  }
}
