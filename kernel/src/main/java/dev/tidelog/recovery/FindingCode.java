package dev.tidelog.recovery;

/** The stable kind of a {@link Finding}. Later releases may add codes. */
public enum FindingCode {
  /** A commit is missing from the log. */
  COMMIT_MISSING,
  /** A commit is empty, torn or not valid. */
  COMMIT_DAMAGED,
  /** A commit was changed after it was written. This is a warning once the edit is accepted. */
  COMMIT_EDITED,
  /** A commit that must start with its timestamp does not. */
  COMMIT_INFO_MISPLACED,
  /** A timestamp is not after the one before it. */
  TIME_NOT_RISING,
  /** A timestamp is ahead of the clock. */
  TIME_IN_FUTURE,
  /** The properties that say where in-commit timestamps begin disagree with the log. */
  ENABLEMENT_MISMATCH,
  /** The times of versions that carry none were reset by a copy, or their seal is broken. */
  TIMES_LOST,
  /** A checkpoint or log compaction cannot be read, or disagrees with the commits. */
  CHECKPOINT_BAD,
  /** A version checksum file cannot be read, or disagrees with the commits. */
  CHECKSUM_BAD,
  /** {@code _last_checkpoint} cannot be read, or points at no checkpoint. */
  HINT_BAD,
  /** A record of Tidelog's own under {@code _tidelog} cannot be read. */
  RECORD_BAD,
  /** A data, deletion vector or change file is missing. */
  FILE_MISSING,
  /** Such a file has another size or content than it should. */
  FILE_ALTERED,
  /** A file that only earlier versions need is gone, as after a vacuum. */
  FILE_VACUUMED,
  /** The log names a file by an absolute path, which does not move with the table. */
  FILE_EXTERNAL,
  /** The log names a file where no data file may be. */
  PATH_UNSAFE,
  /** Versions were cleaned up at the source before they could be copied. */
  HISTORY_HOLE,
  /** The replica is another table than the source. */
  OTHER_TABLE,
  /** A version holds other actions in the replica than in the source. */
  VERSION_DIFFERS,
  /** A version has another time in the replica than in the source. */
  TIME_DIFFERS,
  /** The replica has versions that the source lacks. */
  REPLICA_AHEAD,
  /** The replica is further behind than was allowed. */
  LAG_EXCEEDED,
  /** Adopting a table makes it require a feature that some of its writers may lack. */
  WRITERS_LOCKED_OUT,
  /** The oldest commit that the replica lacks is older than was allowed. */
  RPO_EXCEEDED,
  /** The source has a fault that the replica need not share. The message says which. */
  SOURCE_DAMAGED,
  /** A file cannot be read from here, so nothing is known of it. */
  FILE_UNEXAMINED,
  /** A table that tracks rows has files without ids, or ids that are or will be given twice. */
  ROW_IDS_BAD,
  /** The table's newest commits may be held elsewhere, as by a commit coordinator. */
  COMMITS_UNSEEN,
  /** The log ends before a version that was attested. */
  HISTORY_CUT,
  /**
   * Something that was attested has rightly been cleaned up or vacuumed, or a table was never
   * attested. It is an error only if nothing is left.
   */
  NOT_PROVABLE
}
