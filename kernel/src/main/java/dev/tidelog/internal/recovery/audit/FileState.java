package dev.tidelog.internal.recovery.audit;

/** What became of a file that the log needs. */
public enum FileState {
  SOUND,
  /** It is gone, and a vacuum could be why. */
  GONE,
  /** It does not have its recorded size or checksum, although it still decodes. */
  ALTERED,
  /** It cannot be decoded. */
  DAMAGED,
  /** It is on a host that may not be asked, or holds something that this release cannot decode. */
  UNEXAMINED,
  /** It reads, but lies outside the replica, which has no copy of it. */
  ELSEWHERE,
  /** It is not in the replica, although the source has it. */
  NOT_COPIED,
  /** It has no recorded checksum, and the two tables hold different bytes, which both decode. */
  DIFFERENT,
  /** It is sound in the replica, and altered or damaged at the source. */
  DAMAGED_AT_SOURCE;

  /** Tells whether a scan gets through the file, be it with the right rows or not. */
  public boolean reads() {
    return isRight() || this == ALTERED || this == DIFFERENT || this == ELSEWHERE;
  }

  /** Tells whether nothing speaks against the table's own copy of the file. */
  public boolean isRight() {
    return this == SOUND || this == DAMAGED_AT_SOURCE;
  }
}
