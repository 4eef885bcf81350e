package dev.tidelog.history;

import java.time.Duration;

/**
 * Hears what a table handle does, for a service's metrics. Methods run on the committing or the
 * background thread, so they must be quick and must not commit. What they throw is logged.
 */
public interface TableListener {
  /** A commit is durable. With group commit, {@code callers} appends shared it. */
  default void committed(Commit commit, int attempts, int callers) {}

  /** Another writer took a version, and the commit will be tried again. */
  default void retrying(long lostVersion, int attempt) {}

  /** A checkpoint was written. */
  default void checkpointed(long version, Duration took) {}

  /** A checkpoint, checksum file or cleanup after a commit failed. The commit stands. */
  default void upkeepFailed(long version, RuntimeException failure) {}

  /** The table's last timestamp is far ahead of the clock, and drags new commits with it. */
  default void clockBehind(Duration gap) {}
}
