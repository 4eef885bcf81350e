package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import dev.tidelog.storage.RangeReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.apache.parquet.format.PageHeader;

/** The stored bytes of one column chunk or of a footer, fetched a window at a time. */
final class ChunkInput extends InputStream {
  /** A page whose bytes are still compressed, and are valid until the next page is read. */
  record StoredPage(PageHeader header, ByteBuffer bytes) {}

  private static final int MAX_HEADER_BYTES = 16 << 20;

  private final RangeReader source;
  private final long end;
  private final int windowBytes;
  private long fetched;
  private ByteBuffer window;

  /** Reads {@code start} to {@code end}, of which {@code head} holds the first bytes already. */
  ChunkInput(RangeReader source, long start, long end, ByteBuffer head, int windowBytes) {
    this.source = source;
    this.end = end;
    this.windowBytes = windowBytes;
    this.window = head;
    this.fetched = start + head.remaining();
  }

  long remaining() {
    return end - fetched + window.remaining();
  }

  /** Returns the next page, verified against its checksum if it has one. */
  StoredPage nextPage(String column) throws IOException {
    int available = (int) Math.min(remaining(), MAX_HEADER_BYTES);
    PageHeader header = Thrift.read(new PageHeader(), this, available, "a page header");
    int length = header.getCompressed_page_size();
    ensure(length);
    ByteBuffer bytes = window.slice(window.position(), length);
    window.position(window.position() + length);
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(bytes.duplicate());
      if ((int) crc.getValue() != header.getCrc()) {
        throw new MalformedParquetException("a page of " + column + " fails its checksum");
      }
    }
    return new StoredPage(header, bytes);
  }

  @Override
  public int read() throws IOException {
    ensure(1);
    return window.get() & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    ensure(length);
    window.get(target, offset, length);
    return length;
  }

  private void ensure(int length) throws IOException {
    int kept = window.remaining();
    if (length >= 0 && length <= kept) {
      return;
    }
    require(length >= 0 && length <= remaining(), "a page or the footer runs past its end");
    MalformedParquetException.requireRoom(length, "a page");
    int size = (int) Math.min(remaining(), Math.max(length, windowBytes));
    byte[] bytes = window.capacity() >= size ? window.array() : new byte[size];
    System.arraycopy(window.array(), window.arrayOffset() + window.position(), bytes, 0, kept);
    source.readFully(fetched, bytes, kept, size - kept);
    fetched += size - kept;
    window = ByteBuffer.wrap(bytes, 0, size);
  }
}
