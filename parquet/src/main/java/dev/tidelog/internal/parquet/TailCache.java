package dev.tidelog.internal.parquet;

import dev.tidelog.storage.RangeReader;
import java.io.IOException;

/** Keeps a file's last bytes, so that one request gets the footer, or all of a small file. */
final class TailCache implements RangeReader {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int SMALL_FILE_BYTES = 256 << 10;

  private final RangeReader source;
  private final byte[] tail;
  private final long start;

  TailCache(RangeReader source, long size) throws IOException {
    this.source = source;
    this.tail = new byte[size <= SMALL_FILE_BYTES ? (int) Math.max(0, size) : TAIL_BYTES];
    this.start = size - tail.length;
    source.readFully(start, tail, 0, tail.length);
  }

  @Override
  public void readFully(long position, byte[] target, int offset, int length) throws IOException {
    if (position >= start && position + length <= start + tail.length) {
      System.arraycopy(tail, (int) (position - start), target, offset, length);
    } else {
      source.readFully(position, target, offset, length);
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
