package dev.tidelog.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;

/**
 * An object that appears when it is closed. A small one is sent from memory, so that it can be sent
 * again; a large one goes through the connector's multipart stream.
 */
final class S3Upload extends OutputStream {
  private static final int MAX_IN_MEMORY = 4 * 1024 * 1024;

  /** Sends a whole small object. */
  interface SinglePut {
    void send(byte[] bytes) throws IOException;
  }

  private final SinglePut small;
  private final CallableRaisingIOE<FSDataOutputStream> large;
  private ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private @Nullable FSDataOutputStream stream;
  private boolean closed;

  S3Upload(SinglePut small, CallableRaisingIOE<FSDataOutputStream> large) {
    this.small = small;
    this.large = large;
  }

  /** Publishes content, or nothing if writing it fails. */
  void publish(Content content) throws IOException {
    boolean whole = false;
    try {
      content.writeTo(this);
      whole = true;
    } finally {
      if (!whole && stream != null) {
        stream.abort();
      }
    }
    close();
  }

  @Override
  public void write(int b) throws IOException {
    sinkFor(1).write(b);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    sinkFor(length).write(bytes, offset, length);
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    if (stream == null) {
      small.send(buffer.toByteArray());
    } else {
      stream.close();
    }
  }

  private OutputStream sinkFor(int length) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (stream == null && length > MAX_IN_MEMORY - buffer.size()) {
      stream = large.apply();
      buffer.writeTo(stream);
      buffer = new ByteArrayOutputStream(0);
    }
    return stream == null ? buffer : stream;
  }
}
