package dev.tidelog;

import dev.tidelog.history.VersionRange;
import dev.tidelog.history.WriteResult;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.erasure.Erasure;
import java.util.List;
import java.util.Optional;

/** What an erasure did, or in a dry run would do. */
public final class ErasureReport {
  private static final List<String> AT_REPLICAS =
      List.of(
          "A replica: release its own pins, run Replication.copy with Replication.withPrune, and delete its _tidelog/forks and _tidelog/replaced.",
          "A replica that prunes after a delay keeps the rows that long. To be sooner, copy twice, a few seconds apart, with Replication.withPruneAfter of one second.",
          "An append-only replica keeps the rows until it is pruned, which it allows only with a delay. Do the same there.",
          "A promoted replica, a copy as of a time or a clone is a table of its own. Erase there too.",
          "A bucket's old object versions, its own replication, snapshots, trash and backups are out of reach. Delete the same files there.");

  private final Erasure.Result result;

  ErasureReport(Erasure.Result result) {
    this.result = result;
  }

  /**
   * Returns how it ended. {@code COMMITTED} stands for any change, also one that only deletes
   * files.
   */
  public WriteResult.Outcome outcome() {
    return result.outcome();
  }

  /** Returns the version that the table is left at. */
  public long version() {
    return result.version();
  }

  /** Returns how many rows left the latest version. Rows that were deleted earlier do not count. */
  public long rowsDeleted() {
    return result.rows();
  }

  /**
   * Returns the versions that can no longer be read. It is empty if the history held nothing of the
   * rows.
   */
  public Optional<VersionRange> givenUp() {
    return result.givenUp();
  }

  /** Returns the oldest version that the log can rebuild afterwards. */
  public long earliestVersion() {
    return result.deletion().earliestVersion();
  }

  /**
   * Returns the deleted files, as decoded paths from the table's root. A partition's path spells
   * its value.
   */
  public List<String> deleted() {
    return result.deletion().deleted();
  }

  /**
   * Returns the files that were due and are still there. Unless this is empty, the erasure must be
   * run again.
   */
  public List<DeletionReport.Failure> failed() {
    return result.deletion().failed();
  }

  /**
   * Returns the files that may hold the rows but are somebody else's: those that a clone named in
   * another table, and those in the folder that are unreadable or older than the table.
   */
  public List<String> unexamined() {
    return result.unexamined();
  }

  /**
   * Returns what must be done at each kind of copy, a sentence or two for each. A table does not
   * know its copies.
   */
  public List<String> atReplicas() {
    return AT_REPLICAS;
  }

  @Override
  public String toString() {
    return outcome()
        + " at version "
        + version()
        + ": "
        + rowsDeleted()
        + " rows, "
        + deleted().size()
        + " files deleted, "
        + failed().size()
        + " failed";
  }
}
