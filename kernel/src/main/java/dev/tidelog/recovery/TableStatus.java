package dev.tidelog.recovery;

import dev.tidelog.history.CommitTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How one table stands, going by that table alone. Only Tidelog implements this, and later releases
 * may add methods.
 */
public interface TableStatus {
  /** Returns where the table is copied from, if it is a replica. */
  Optional<String> replicaOf();

  /** Returns the latest version, and its time. */
  CommitTime latest();

  /**
   * Returns the last instant at which the replica was known to hold all that its source had. It is
   * empty for a table of its own, and for a replica that no copy has recorded one for.
   */
  Optional<Instant> recoveryPoint();

  /** Returns the time since then: the most that would be lost if the source died now. */
  Optional<Duration> rpo();

  /** Tells whether the table is a replica that takes no edit. */
  boolean isAppendOnly();

  /** Returns why the table is not OK. */
  List<Finding> findings();

  default boolean isOk() {
    return findings().stream().noneMatch(Finding::isError);
  }
}
