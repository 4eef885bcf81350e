package dev.tidelog.housekeeping;

import dev.tidelog.history.CommitTime;
import java.time.Duration;
import java.util.Optional;

/**
 * How long ago a table's data last changed, by commit time.
 *
 * @param lastChange the last commit that changed rows, or the first commit of a table that never
 *     had any; empty if it has left the log
 * @param age never negative
 */
public record Freshness(Optional<CommitTime> lastChange, Duration age, Certainty certainty) {
  /** What the log shows about the age. */
  public enum Certainty {
    /** It is the age. */
    EXACT,
    /** The data may be older: the commit is gone, has lost its time, or lies far in the future. */
    AT_LEAST
  }

  /** Tells whether the data is known to have changed within a duration. */
  public boolean isWithin(Duration maxAge) {
    return certainty == Certainty.EXACT && age.compareTo(maxAge) <= 0;
  }
}
