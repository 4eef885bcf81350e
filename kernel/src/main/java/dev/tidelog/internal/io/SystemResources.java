package dev.tidelog.internal.io;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The real randomness and waiting, which a simulation replaces. */
final class SystemResources {

  private SystemResources() {}

  static long randomLong() {
    return Seeded.RANDOM.nextLong();
  }

  static void sleep(Duration duration) {
    long end = System.nanoTime() + duration.toNanos();
    for (long left = duration.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.currentThread().isInterrupted()) {
        throw new TidelogException(
            ErrorCode.STORAGE_FAILURE, "Interrupted while waiting to try again.");
      }
    }
  }

  /** Loaded on first use, so that a command that only reads does not pay for seeding. */
  private static final class Seeded {
    static final SecureRandom RANDOM = new SecureRandom();
  }
}
