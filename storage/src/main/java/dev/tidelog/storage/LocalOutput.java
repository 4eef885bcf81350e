package dev.tidelog.storage;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A buffered stream to a new local file, which is durable with its folder once closed. */
final class LocalOutput extends OutputStream {
  private static final int MAX_BUFFER = 64 * 1024;

  // Writes are split at this size, since each thread keeps a native buffer as large as its largest.
  private static final int MAX_WRITE = 1024 * 1024;

  private static final int SYNC_AHEAD_BYTES = 16 * 1024 * 1024;

  private final FileChannel channel;
  private final Path folder;
  private byte[] buffer = new byte[0];
  private int used;
  private boolean closed;
  private long unsynced;
  private @Nullable FutureTask<Boolean> syncing;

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
        awaitSync();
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
    unsynced += length;
    if (unsynced >= SYNC_AHEAD_BYTES && (syncing == null || syncing.isDone())) {
      syncAhead();
    }
  }

  /**
   * Has the disk take what a large file holds so far, so that little is left to wait for at its
   * end.
   */
  private void syncAhead() throws IOException {
    awaitSync();
    unsynced = 0;
    syncing =
        new FutureTask<>(
            () -> {
              channel.force(false);
              return true;
            });
    Thread thread = new Thread(syncing, "tidelog-sync");
    thread.setDaemon(true);
    thread.start();
  }

  /** The system reports a failed write to one sync only, so none may go unheard. */
  private void awaitSync() throws IOException {
    try {
      if (syncing != null) {
        syncing.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while syncing a file");
    }
  }
}
