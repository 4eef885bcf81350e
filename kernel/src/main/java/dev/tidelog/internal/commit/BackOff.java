package dev.tidelog.internal.commit;

import dev.tidelog.internal.io.Environment;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** How long a writer waits after it has lost a race for a version. */
final class BackOff {
  /** The first retries come at once: a loser is best placed while the winner is still syncing. */
  private static final int EAGER_ATTEMPTS = 3;

  private static final long MAX_BACKOFF_MICROS = 20_000;

  /** A writer that loses this soon after it won waits longer, so that busy writers take turns. */
  private static final Duration BUSY = Duration.ofMillis(20);

  private static final long GIVE_WAY_MICROS = 50_000;

  private final Environment environment;
  private volatile Instant lastWon = Instant.EPOCH;

  BackOff(Environment environment) {
    this.environment = environment;
  }

  void won(Instant started) {
    lastWon = started;
  }

  /** Waits after the loss of an attempt, of which the first is number 1. */
  void lost(int attempt, Instant started) {
    boolean justWon = attempt == 1 && Duration.between(lastWon, started).abs().compareTo(BUSY) < 0;
    if (justWon || attempt > EAGER_ATTEMPTS) {
      long limit = justWon ? GIVE_WAY_MICROS : Math.min(MAX_BACKOFF_MICROS, 250L * attempt);
      environment
          .sleeper()
          .sleep(Duration.of(environment.random().nextLong(limit), ChronoUnit.MICROS));
    }
  }
}
