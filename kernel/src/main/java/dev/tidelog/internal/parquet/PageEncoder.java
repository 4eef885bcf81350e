package dev.tidelog.internal.parquet;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Compresses pages and gives them their headers. All columns of one file share its buffers. */
final class PageEncoder {
  /**
   * A page as it goes into the file.
   *
   * @param expandedSize the size of the header and of the body before compression
   */
  record Page(ByteBuffer bytes, int expandedSize) {}

  private final Codec codec;
  private final ByteSink body = new ByteSink();
  private final ByteSink scratch = new ByteSink();

  PageEncoder(Codec codec) {
    this.codec = codec;
  }

  Codec codec() {
    return codec;
  }

  /** Returns an empty buffer in which to put a page together. */
  ByteSink newBody() {
    body.resize(0);
    return body;
  }

  Page encode(PageHeader header, ByteSink plain) {
    try {
      scratch.resize(0);
      compress(plain);
      int stored = scratch.size();
      CRC32 crc = new CRC32();
      crc.update(scratch.array(), 0, stored);
      header.setUncompressed_page_size(plain.size()).setCompressed_page_size(stored);
      Util.writePageHeader(header.setCrc((int) crc.getValue()), scratch);
      int head = scratch.size() - stored;
      ByteBuffer page = ByteBuffer.allocate(scratch.size());
      page.put(scratch.array(), stored, head).put(scratch.array(), 0, stored);
      return new Page(page.flip(), head + plain.size());
    } catch (IOException e) {
      throw new UncheckedIOException("Writing to memory failed", e);
    }
  }

  private void compress(ByteSink plain) throws IOException {
    switch (codec) {
      case UNCOMPRESSED -> scratch.write(plain.array(), 0, plain.size());
      case SNAPPY -> block(new SnappyCompressor(), plain);
      case ZSTD -> Zstandard.compress(plain, scratch);
      case LZ4_RAW -> block(new Lz4Compressor(), plain);
      case GZIP -> {
        try (OutputStream gzip = new GZIPOutputStream(scratch, 8192)) {
          gzip.write(plain.array(), 0, plain.size());
        }
      }
    }
  }

  private void block(Compressor compressor, ByteSink plain) {
    int room = compressor.maxCompressedLength(plain.size()) + 64;
    scratch.reserve(room);
    scratch.resize(compressor.compress(plain.array(), 0, plain.size(), scratch.array(), 0, room));
  }
}
