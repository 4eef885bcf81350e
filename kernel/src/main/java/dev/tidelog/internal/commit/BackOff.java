package dev.tidelog.internal.commit;

import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

/**
 * How long a writer waits, so that writers who race for versions each get their turn.
 *
 * <p>On local disk, a loser waits a moment. On a remote store that is not enough: a busy handle
 * commits every three round trips, and a loser needs longer than that to catch up and try again, so
 * it would never win. There the busy handle leaves gaps, which are measured in round trips.
 */
final class BackOff {
  /** The first retries come at once: a loser is best placed while the winner is still syncing. */
  private static final int EAGER_ATTEMPTS = 3;

  private static final long MAX_BACKOFF_MICROS = 20_000;

  /** A writer that loses this soon after it won waits longer, so that busy writers take turns. */
  private static final Duration BUSY = Duration.ofMillis(20);

  private static final long GIVE_WAY_MICROS = 50_000;

  /** A writer that has seen no rival still leaves a gap after so many versions, for one to show. */
  private static final int LONGEST_RUN = 32;

  private static final int GAP_ROUND_TRIPS = 4;

  /** A longer commit was large or stalled, and says nothing about the distance to the store. */
  private static final Duration LONGEST_ROUND_TRIP = Duration.ofMillis(250);

  private final Environment environment;
  private final boolean isRemote;

  // Only the thread that is committing uses these, and the queue hands that role over under a lock.
  private Instant lastWon = Instant.EPOCH;
  private Instant lastEnded = Instant.EPOCH;
  private long lastVersion = -1;
  private Duration roundTrip = Duration.ZERO;

  /**
   * How many versions in a row this handle has made, and whether another writer came before them.
   */
  private long run;

  private boolean followsRival;

  BackOff(TableRoot root) {
    this.environment = root.environment();
    this.isRemote = !root.isLocal();
  }

  void won(long version, Instant started) {
    lastWon = started;
    if (!isRemote) {
      return;
    }
    lastEnded = environment.clock().instant();
    // Publishing and confirming are a round trip each.
    roundTrip =
        Collections.min(
            List.of(Duration.between(started, lastEnded).abs().dividedBy(2), LONGEST_ROUND_TRIP));
    if (version != lastVersion + 1) {
      followsRival = lastVersion >= 0;
      run = 0;
    }
    run++;
    lastVersion = version;
  }

  /** Waits if this handle has just had its share, and tells whether it did. */
  boolean giveWay() {
    boolean isDue =
        run > 1 && (run % LONGEST_RUN == 0 || (followsRival && Long.bitCount(run) == 1));
    if (!isDue) {
      return false;
    }
    Duration idle = Duration.between(lastEnded, environment.clock().instant()).abs();
    Duration rest = roundTrip.multipliedBy(GAP_ROUND_TRIPS).minus(idle);
    if (rest.isNegative() || rest.isZero()) {
      return false;
    }
    environment.sleeper().sleep(rest);
    return true;
  }

  /** Waits after the loss of an attempt, of which the first is number 1. */
  void lost(int attempt, Instant started) {
    boolean justWon = attempt == 1 && Duration.between(lastWon, started).abs().compareTo(BUSY) < 0;
    if (justWon || attempt > EAGER_ATTEMPTS) {
      long longest =
          Math.max(Math.min(MAX_BACKOFF_MICROS, 250L * attempt), roundTrip.toNanos() / 500);
      environment
          .sleeper()
          .sleep(
              Duration.of(
                  environment.random().nextLong(justWon ? GIVE_WAY_MICROS : longest),
                  ChronoUnit.MICROS));
    }
  }
}
