package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.format.ColumnMetaData;

/** A whole row group as it is stored, from {@code start} in its file. */
record RowGroupBytes(long start, ByteBuffer bytes) {
  /** Verifies every page, so that a copy never carries damage into a new file. */
  static RowGroupBytes read(ParquetReader file, int group) throws IOException {
    Footer footer = file.footer();
    int columns = footer.root().endColumn();
    long start = Footer.startOf(footer.chunk(group, 0));
    long length = Footer.endOf(footer.chunk(group, columns - 1)) - start;
    MalformedParquetException.requireRoom(length, "a row group");
    ByteBuffer bytes = ByteBuffer.allocate((int) length);
    file.source().readFully(start, bytes.array(), 0, bytes.capacity());
    for (int column = 0; column < columns; column++) {
      ColumnMetaData chunk = footer.chunk(group, column);
      long first = Footer.startOf(chunk);
      ByteBuffer all = bytes.slice((int) (first - start), (int) chunk.getTotal_compressed_size());
      ChunkInput pages = new ChunkInput(file.source(), first, Footer.endOf(chunk), all, 0);
      while (pages.remaining() > 0) {
        pages.nextPage(String.join(".", chunk.getPath_in_schema()));
      }
    }
    return new RowGroupBytes(start, bytes);
  }
}
