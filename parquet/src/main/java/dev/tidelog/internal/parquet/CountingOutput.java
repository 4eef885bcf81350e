package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Counts a file's bytes, and gathers small writes in a buffer, which it hands over and never uses
 * again.
 */
final class CountingOutput extends OutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private final OutputStream target;
  private ByteSink buffer = new ByteSink();
  private long passed;

  CountingOutput(OutputStream target) {
    this.target = target;
  }

  long count() {
    return passed + buffer.size();
  }

  @Override
  public void write(int value) {
    buffer.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > BUFFER_BYTES - buffer.size()) {
      drain();
    }
    if (length > BUFFER_BYTES) {
      target.write(bytes, offset, length);
      passed += length;
    } else {
      buffer.write(bytes, offset, length);
    }
  }

  void writeInt(int value) {
    buffer.writeNumber(value, Integer.BYTES);
  }

  void drain() throws IOException {
    if (buffer.size() > 0) {
      target.write(buffer.array(), 0, buffer.size());
      passed += buffer.size();
      buffer = new ByteSink();
    }
  }
}
