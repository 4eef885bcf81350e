package dev.tidelog.internal.recovery.audit;

/** What became of a file that the log needs. */
public enum FileState {
  SOUND,
  /** It is gone, and a vacuum could be why. */
  GONE,
  /** It is not in the replica, although the source has it. */
  NOT_COPIED,
  WRONG_SIZE,
  /** It fails its recorded checksum, or cannot be decoded. */
  DAMAGED,
  /** It has no recorded checksum, and the two tables hold different bytes. */
  DIFFERENT,
  /** It is sound in the replica, and fails its recorded size or checksum at the source. */
  DAMAGED_AT_SOURCE
}
