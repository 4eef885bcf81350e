package dev.tidelog.internal.io;

import dev.tidelog.storage.RangeReader;
import java.io.EOFException;

/** A file that was fetched whole, read as if it were still in the store. */
public final class RangesInMemory implements RangeReader {
  private final byte[] bytes;

  public RangesInMemory(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public void readFully(long position, byte[] target, int offset, int length) throws EOFException {
    if (position < 0 || position + length > bytes.length) {
      throw new EOFException("The file ends before byte " + (position + length));
    }
    System.arraycopy(bytes, (int) position, target, offset, length);
  }

  @Override
  public void close() {}
}
