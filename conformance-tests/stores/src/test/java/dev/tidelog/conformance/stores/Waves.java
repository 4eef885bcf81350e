package dev.tidelog.conformance.stores;

import java.util.concurrent.TimeUnit;

/**
 * Holds requests until the client has stopped sending, and then lets all of them go. That is how a
 * very distant store behaves, so the round trips and the requests in flight that are counted depend
 * on the client's logic, and not on how fast the machine is.
 */
final class Waves {
  /** How many milliseconds without a request end a wave. A very busy machine needs more. */
  private static final long QUIET_NANOS =
      TimeUnit.MILLISECONDS.toNanos(Long.getLong("waves.quiet", 200));

  private long released;
  private long lastActivity;

  /** Notes an answer, which may lead to more requests for the wave that is gathering. */
  synchronized void answered() {
    lastActivity = System.nanoTime();
  }

  synchronized void awaitNext() throws InterruptedException {
    long own = released;
    lastActivity = System.nanoTime();
    while (released == own) {
      long rest = QUIET_NANOS - (System.nanoTime() - lastActivity);
      if (rest > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, rest);
      } else {
        released++;
        notifyAll();
      }
    }
  }
}
