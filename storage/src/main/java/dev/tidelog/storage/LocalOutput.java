package dev.tidelog.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** A buffered stream to a new local file, which is durable with its folder once closed. */
final class LocalOutput extends OutputStream {
  private static final int MAX_BUFFER = 64 * 1024;

  // Writes are split at this size, since each thread keeps a native buffer as large as its largest.
  private static final int MAX_WRITE = 1024 * 1024;

  private final FileChannel channel;
  private final Path folder;
  private byte[] buffer = new byte[0];
  private int used;
  private boolean closed;

  LocalOutput(FileChannel channel, Path folder) {
    this.channel = channel;
    this.folder = folder;
  }

  @Override
  public void write(int b) throws IOException {
    reserve(1);
    buffer[used++] = (byte) b;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (length >= MAX_BUFFER) {
      flush();
      drain(bytes, offset, length);
    } else {
      reserve(length);
      System.arraycopy(bytes, offset, buffer, used, length);
      used += length;
    }
  }

  @Override
  public void flush() throws IOException {
    drain(buffer, 0, used);
    used = 0;
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      finish();
      LocalFolders.sync(folder);
    }
  }

  /** Syncs and closes the file alone, for a caller that syncs the folder after publishing. */
  void finish() throws IOException {
    if (!closed) {
      try (channel) {
        flush();
        channel.force(true);
      }
      closed = true;
    }
  }

  private void reserve(int length) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (used + length > MAX_BUFFER) {
      flush();
    }
    if (used + length > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(MAX_BUFFER, Math.max(used + length, 4 * used)));
    }
  }

  private void drain(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      done +=
          channel.write(ByteBuffer.wrap(bytes, offset + done, Math.min(MAX_WRITE, length - done)));
    }
  }
}
