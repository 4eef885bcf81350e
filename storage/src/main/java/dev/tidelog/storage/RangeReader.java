package dev.tidelog.storage;

import java.io.Closeable;
import java.io.IOException;

/** An open file that any thread can read at any position. */
public interface RangeReader extends Closeable {
  /**
   * Fills part of {@code target}, or throws {@link java.io.EOFException} if the file ends first.
   */
  void readFully(long position, byte[] target, int offset, int length) throws IOException;
}
