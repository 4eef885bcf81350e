package dev.tidelog;

import dev.tidelog.history.WriteResult;

/** What a statement, a merge or an upsert did, or in a dry run would do. */
public final class ChangeResult {
  private final WriteResult write;
  private final long updated;

  /** Takes a write whose added and removed rows each count the updated ones. */
  ChangeResult(WriteResult write, long updated) {
    this.write = write;
    this.updated = updated;
  }

  /**
   * Returns the outcome, the commit and the files. An updated row counts there as removed and
   * added.
   */
  public WriteResult write() {
    return write;
  }

  /** Returns the version that was committed, or else the latest one that was seen. */
  public long version() {
    return write.version();
  }

  /** Returns how many rows are new. */
  public long rowsInserted() {
    return write.rowsAdded() - updated;
  }

  /** Returns how many rows were updated, whether or not to other values. */
  public long rowsUpdated() {
    return updated;
  }

  /** Returns how many rows are gone. */
  public long rowsDeleted() {
    return write.rowsRemoved() - updated;
  }

  @Override
  public String toString() {
    return write.outcome()
        + " at version "
        + version()
        + ": "
        + rowsInserted()
        + " inserted, "
        + updated
        + " updated, "
        + rowsDeleted()
        + " deleted";
  }
}
