package dev.tidelog.storage;

import java.io.IOException;
import java.io.OutputStream;

/** The bytes of a file to be written. If writing them throws, nothing is published. */
@FunctionalInterface
public interface Content {
  /** Writes the bytes, once, and leaves the stream open. */
  void writeTo(OutputStream out) throws IOException;

  /** Returns content that is already in memory. */
  static Content of(byte[] bytes) {
    return out -> out.write(bytes);
  }
}
