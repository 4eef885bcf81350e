package dev.tidelog.error;

/** The stable reason for a {@link TidelogException}. Later releases may add codes. */
public enum ErrorCode {
  /** There is no Delta log at the location. */
  NOT_A_TABLE,
  /** A table was to be created where one exists. */
  TABLE_EXISTS,
  /** The table was dropped and made again while a handle was open. Open it again. */
  TABLE_REPLACED,
  /** The time is before the oldest version that the log can rebuild. */
  TIME_BEFORE_EARLIEST,
  /** The time is after the latest commit, so its answer could still change. */
  TIME_AFTER_LATEST,
  /** The version does not exist yet, or its log or data files are gone. */
  VERSION_UNAVAILABLE,
  /** A log file is missing, torn or breaks the protocol. */
  CORRUPT_LOG,
  /** A data, change or deletion vector file cannot be decoded. */
  CORRUPT_DATA,
  /** The table uses a feature or an expression that Tidelog cannot honour. */
  UNSUPPORTED_FEATURE,
  /** The file system has no connector, or cannot commit safely. */
  UNSUPPORTED_STORE,
  /** An argument, value or row is not acceptable. Nothing changed. */
  INVALID_INPUT,
  /** A retention policy is not valid. Nothing was dropped. */
  INVALID_POLICY,
  /** Another writer's commit contradicts this one. Nothing was committed; run it again. */
  CONFLICT,
  /** A commit may or may not have happened. Look at the history before trying again. */
  OUTCOME_UNKNOWN,
  /** The table is a replica, which takes no commit until it is promoted. */
  READ_ONLY_REPLICA,
  /** The target of a copy is another table, or its history has forked from the source's. */
  REPLICA_DIVERGED,
  /**
   * A follower has read a commit that is not in this table's history, as after a fail-over that
   * lost it.
   */
  CURSOR_DIVERGED,
  /** The operation could lose data or reach outside the table, so it was not started. */
  UNSAFE_OPERATION,
  /** The store failed. No commit was made; trying again is safe. */
  STORAGE_FAILURE,
  /** The thread was interrupted, and its flag is still set. No commit was made. */
  INTERRUPTED
}
