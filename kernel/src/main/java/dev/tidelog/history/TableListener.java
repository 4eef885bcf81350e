package dev.tidelog.history;

import dev.tidelog.error.ConflictException;
import java.time.Duration;

/**
 * Hears what a table handle does, for a service's metrics. Methods run on the thread that does the
 * work, and on several at once, so they must be quick and must not commit. What they throw is
 * logged.
 */
public interface TableListener {
  /** A commit is durable. With group commit, {@code callers} appends shared it. */
  default void committed(Commit commit, int attempts, int callers) {}

  /**
   * Follows {@link #committed}, with the time from when the change entered the queue until it was
   * durable. With group commit, that is the first caller's time.
   */
  default void commitLatency(Commit commit, Duration latency) {}

  /** The number of changes that wait for a commit, or are being committed, has changed. */
  default void queueDepth(int changes) {}

  /** A change is refused for a conflict, which its caller gets too. */
  default void conflicted(ConflictException conflict) {}

  /**
   * A scan has ended or been closed. To count what they skip, scans decode the log's entries for
   * every partition if this method is overridden.
   */
  default void scanned(ScanReport scan) {}

  /** Another writer took a version, and the commit will be tried again. */
  default void retrying(long lostVersion, int attempt) {}

  /** A checkpoint was written. */
  default void checkpointed(long version, Duration took) {}

  /** A checkpoint, checksum file or cleanup after a commit failed. The commit stands. */
  default void upkeepFailed(long version, RuntimeException failure) {}

  /** The table's last timestamp is far ahead of the clock, and drags new commits with it. */
  default void clockBehind(Duration gap) {}
}
