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
  /** An error is typed, and has a cause in the run: a healthy log is never called corrupt. */
  ERRORS_ARE_HONEST,
  /** Every operation ends, and once the faults stop, every operation succeeds. */
  WORK_GETS_DONE
}
