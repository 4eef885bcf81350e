package dev.tidelog.internal.parquet;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.RangeReader;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A Parquet file in memory, which counts what is read from it. */
final class MemoryFile implements RangeReader {
  final byte[] bytes;
  int requests;
  int largestRequest;

  MemoryFile(byte[] bytes) {
    this.bytes = bytes;
  }

  static MemoryFile of(Schema schema, List<Row> rows, Codec codec) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ParquetWriter writer = new ParquetWriter(out, schema, codec);
    write(writer, schema, rows);
    writer.finish();
    return new MemoryFile(out.toByteArray());
  }

  static void write(ParquetWriter writer, Schema schema, List<Row> rows) throws IOException {
    for (Iterator<ColumnBatch> batches = Batching.of(schema, rows.iterator());
        batches.hasNext(); ) {
      writer.write(batches.next());
    }
  }

  ParquetReader open() {
    return ParquetReader.open(
        this, bytes.length, new FileErrors("test.parquet", ErrorCode.CORRUPT_DATA));
  }

  List<Row> rows() {
    return FileRows.of(open()).toList();
  }

  List<Row> rows(Schema wanted) {
    return rows(wanted, ColumnMapping.NONE);
  }

  List<Row> rows(Schema wanted, ColumnMapping mapping) {
    List<Row> rows = new ArrayList<>();
    try (ParquetReader file = open()) {
      Projection projection = file.project(wanted, mapping);
      for (int group = 0; group < file.groups(); group++) {
        for (RowGroupReader batches = projection.read(group); batches.hasNext(); ) {
          ColumnBatch batch = batches.next();
          for (int i = 0; i < batch.size(); i++) {
            rows.add(batch.row(i));
          }
        }
      }
    }
    return rows;
  }

  @Override
  public void readFully(long position, byte[] target, int offset, int length) throws IOException {
    if (position + length > bytes.length) {
      throw new EOFException();
    }
    requests++;
    largestRequest = Math.max(largestRequest, length);
    System.arraycopy(bytes, (int) position, target, offset, length);
  }

  @Override
  public void close() {}
}
