package dev.tidelog.simulation;

/** What must hold in every run. */
enum Invariant {
  NO_ACKNOWLEDGED_COMMIT_IS_LOST,
  NO_COMMIT_IS_DOUBLED,
  NO_REFUSED_COMMIT_APPEARS,
  COMMITS_ARE_SERIALIZABLE,
  COMMITS_FORM_A_CHAIN,
  TIMESTAMPS_RISE,
  A_TIME_KEEPS_ITS_ANSWER,
  READS_ARE_TRUE,
  RETAINED_VERSIONS_STAY_READABLE,
  PINNED_VERSIONS_STAY_READABLE,
  RETENTION_DROPS_ONLY_THE_EXPIRED,
  A_REPLICA_IS_A_VALID_TABLE,
  /** A row is in a site's latest version or set aside, unless a command was asked to remove it. */
  NO_ROW_IS_LOST,
  /** What check and verify report agrees with really reading each version. */
  VERDICTS_ARE_TRUE,
  FOREIGN_FILES_ARE_UNTOUCHED,
  /** After an erasure that reports no failure, no file of the table holds the row. */
  ERASED_ROWS_ARE_GONE,
  /** No copy demotes the live primary or takes its commits, and Tidelog commits to no replica. */
  ROLES_ARE_RESPECTED,
  A_COPY_EQUALS_ITS_SOURCE,
  /** A replica has all that its source had at the instant that its status gives. */
  A_RECOVERY_POINT_IS_TRUE,
  /** A replica keeps what its own window, its own pins and being append-only promise. */
  A_REPLICA_DEFENDS_ITSELF,
  /** A copy as of a time has the rows of that time, and changes no other table. */
  A_RESTORE_IS_TRUE,

  /** A repair keeps good commits, and restores what the other site has. */
  A_REPAIR_RESTORES,
  /**
   * A symlink manifest follows Tidelog's commits, and never names a file that Tidelog has vacuumed.
   */
  MANIFESTS_ARE_CURRENT,
  /** An error is typed, and has a cause in the run: a healthy log is never called corrupt. */
  ERRORS_ARE_HONEST,
  /** Every operation ends, and once the faults stop, every operation succeeds. */
  WORK_GETS_DONE
}
