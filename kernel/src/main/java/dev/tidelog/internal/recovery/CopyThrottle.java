package dev.tidelog.internal.recovery;

import dev.tidelog.storage.Content;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * Lets a few files at a time be read and written, while any number of others wait for the disk.
 *
 * <p>A disk serves many syncs with one flush, so it pays to have many files under way. But if all
 * of them shared the processors, they would finish together, and then leave them idle together.
 */
final class CopyThrottle implements AutoCloseable {
  private final Semaphore free;
  private final Phaser underWay = new Phaser(1);

  /** The caller reports progress and answers interrupts, so it never stands in the queue. */
  private final Thread caller = Thread.currentThread();

  private volatile boolean closed;

  CopyThrottle(int atOnce) {
    this.free = new Semaphore(atOnce, true);
  }

  /** Runs a job that {@link #close} waits for. */
  <R> R admit(Supplier<R> job) {
    underWay.register();
    try {
      if (closed) {
        throw new CancellationException();
      }
      return job.get();
    } finally {
      underWay.arriveAndDeregister();
    }
  }

  /** Returns content that waits for its turn before it is written. */
  Content inTurn(Content content) {
    return out -> {
      if (Thread.currentThread().equals(caller)) {
        content.writeTo(out);
        return;
      }
      free.acquireUninterruptibly();
      try {
        requireOpen();
        content.writeTo(whileOpen(out));
      } finally {
        free.release();
      }
    };
  }

  /** Makes unfinished writes fail, and returns when they have removed their temporary files. */
  @Override
  public void close() {
    closed = true;
    underWay.awaitAdvance(underWay.arriveAndDeregister());
  }

  private OutputStream whileOpen(OutputStream target) {
    return new FilterOutputStream(target) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        requireOpen();
        target.write(bytes, offset, length);
      }
    };
  }

  private void requireOpen() throws IOException {
    if (closed) {
      throw new IOException("the copy has stopped");
    }
  }
}
