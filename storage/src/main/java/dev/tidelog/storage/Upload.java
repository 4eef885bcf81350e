package dev.tidelog.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;

/**
 * An object that appears whole when it is closed. One that fits in an {@link UploadBuffer} is sent
 * from memory in one piece, and any other in parts. After a failed write, closing publishes
 * nothing.
 */
abstract class Upload extends OutputStream {
  private final UploadBuffer buffer = new UploadBuffer();
  private boolean inParts;
  private boolean closed;

  /** Publishes an object that has no other part. */
  abstract void sendWhole(UploadBuffer content) throws IOException;

  abstract void sendPart(UploadBuffer part) throws IOException;

  /** Publishes the parts that were sent. */
  abstract void finishParts() throws IOException;

  /** Gives up the parts that were sent, without publishing them. */
  abstract void abortParts();

  /** Publishes content, or nothing if writing it fails. */
  final void publish(Content content) throws IOException {
    try {
      content.writeTo(this);
      close();
    } finally {
      abort();
    }
  }

  @Override
  public final void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public final void write(byte[] bytes, int offset, int length) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    try {
      for (int done = buffer.add(bytes, offset, length); done < length; ) {
        inParts = true;
        sendPart(buffer);
        buffer.clear();
        done += buffer.add(bytes, offset + done, length - done);
      }
    } catch (IOException | RuntimeException e) {
      abort();
      throw e;
    }
  }

  @Override
  public final void close() throws IOException {
    if (closed) {
      return;
    }
    try {
      if (inParts) {
        sendPart(buffer);
        finishParts();
        inParts = false;
      } else {
        sendWhole(buffer);
      }
    } finally {
      abort();
    }
  }

  private void abort() {
    closed = true;
    buffer.clear();
    if (inParts) {
      inParts = false;
      abortParts();
    }
  }
}
