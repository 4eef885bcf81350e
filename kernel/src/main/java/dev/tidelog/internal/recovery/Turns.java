package dev.tidelog.internal.recovery;

import dev.tidelog.storage.Content;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/**
 * Lets a few files at a time be read and written, while any number of others wait for the disk.
 *
 * <p>A disk serves many syncs with one flush, so it pays to have many files under way. But if all
 * of them shared the processors, they would finish together, and then leave them idle together.
 */
final class Turns implements AutoCloseable {
  private final Semaphore free;
  private volatile boolean closed;

  Turns(int atOnce) {
    this.free = new Semaphore(atOnce, true);
  }

  /** Returns content that waits for its turn before it is written. */
  Content inTurn(Content content) {
    return out -> {
      free.acquireUninterruptibly();
      try {
        if (closed) {
          throw new IOException("the copy has stopped");
        }
        content.writeTo(out);
      } finally {
        free.release();
      }
    };
  }

  /** Makes the writes that still wait fail, so that they publish nothing. */
  @Override
  public void close() {
    closed = true;
  }
}
