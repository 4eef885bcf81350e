package dev.tidelog.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Positional reads of a local file, which outlive the interruption of any one reader. */
final class LocalRanges implements RangeReader {
  private static final int MAX_READ = 1024 * 1024;
  private static final int MAX_REOPENINGS = 1_000;

  private final Path path;
  private volatile FileChannel channel;
  private boolean closed;

  LocalRanges(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  @Override
  public void readFully(long position, byte[] target, int offset, int length) throws IOException {
    for (int attempt = 1; ; attempt++) {
      FileChannel current = channel;
      try {
        if (fill(current, position, target, offset, length) < length) {
          throw new EOFException(path + " ends before byte " + (position + length));
        }
        return;
      } catch (ClosedChannelException e) {
        // Interrupting one thread closes a channel for all of them.
        if (Thread.currentThread().isInterrupted() || attempt == MAX_REOPENINGS) {
          throw e;
        }
        reopen(current);
      }
    }
  }

  /** Reads until the range is full or the file ends, and returns the number of bytes. */
  static int fill(FileChannel channel, long position, byte[] target, int offset, int length)
      throws IOException {
    int done = 0;
    while (done < length) {
      ByteBuffer part = ByteBuffer.wrap(target, offset + done, Math.min(MAX_READ, length - done));
      int count = channel.read(part, position + done);
      if (count < 0) {
        break;
      }
      done += count;
    }
    return done;
  }

  private synchronized void reopen(FileChannel failed) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (failed.equals(channel)) {
      channel = FileChannel.open(path);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    channel.close();
  }
}
