package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;

/** A whole row group as it is stored. */
record RowGroupBytes(List<Chunk> chunks) {
  /** One leaf's pages, and what the footer says of them. */
  record Chunk(ColumnMetaData metadata, ByteBuffer pages) {
    /** Writes the pages, which start at {@code position} in their new file. */
    ColumnChunk copyTo(OutputStream out, long position) throws IOException {
      out.write(pages.array(), pages.arrayOffset(), pages.capacity());
      ColumnMetaData moved = metadata.deepCopy();
      long shift = position - Footer.startOf(metadata);
      moved.setData_page_offset(moved.getData_page_offset() + shift);
      if (moved.isSetDictionary_page_offset()) {
        moved.setDictionary_page_offset(moved.getDictionary_page_offset() + shift);
      }
      return new ColumnChunk(0).setMeta_data(moved);
    }
  }

  Chunk chunk(int leaf) {
    return chunks.get(leaf);
  }

  /** Verifies every page, so that a copy never carries damage into a new file. */
  static RowGroupBytes read(ParquetReader file, int group) throws IOException {
    Footer footer = file.footer();
    int columns = footer.root().endColumn();
    long start = Footer.startOf(footer.chunk(group, 0));
    long length = Footer.endOf(footer.chunk(group, columns - 1)) - start;
    MalformedParquetException.requireRoom(length, "a row group");
    ByteBuffer bytes = ByteBuffer.allocate((int) length);
    file.source().readFully(start, bytes.array(), 0, bytes.capacity());
    List<Chunk> chunks = new ArrayList<>();
    for (int column = 0; column < columns; column++) {
      ColumnMetaData chunk = footer.chunk(group, column);
      long first = Footer.startOf(chunk);
      ByteBuffer all = bytes.slice((int) (first - start), (int) chunk.getTotal_compressed_size());
      chunks.add(new Chunk(chunk, all));
      ChunkInput pages = new ChunkInput(file.source(), first, Footer.endOf(chunk), all, 0);
      while (pages.remaining() > 0) {
        pages.nextPage(String.join(".", chunk.getPath_in_schema()));
      }
    }
    return new RowGroupBytes(chunks);
  }
}
