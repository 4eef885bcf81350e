package dev.tidelog.internal.commit;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;

/**
 * Keeps a handle's store open until the handle is closed and its last write has ended. A write that
 * {@code close()} overtakes is refused, and still needs the store to remove its files.
 */
final class StoreUsers {
  private final TableRoot root;
  private int writes;
  private boolean handleClosed;
  private boolean storeClosed;

  StoreUsers(TableRoot root) {
    this.root = root;
  }

  synchronized void writeBegins() {
    writes++;
  }

  /** Never fails, since that would hide whether the write committed. */
  void writeEnded() {
    synchronized (this) {
      writes--;
    }
    try {
      closeIfUnused();
    } catch (TidelogException failure) {
      Warnings.warn(failure.getMessage());
    }
  }

  void handleClosed() {
    synchronized (this) {
      handleClosed = true;
    }
    closeIfUnused();
  }

  private void closeIfUnused() {
    synchronized (this) {
      if (!handleClosed || writes > 0 || storeClosed) {
        return;
      }
      storeClosed = true;
    }
    root.close();
  }
}
