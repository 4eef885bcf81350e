package dev.tidelog.internal.log;

import dev.tidelog.storage.Entry;

/**
 * A file of {@code _delta_log} whose name starts with a version.
 *
 * @param version for a compaction, the first version that it covers
 * @param extent for a compaction, the last version; for a checkpoint, its number of parts
 */
public record LogFile(Kind kind, long version, long extent, Entry entry) {
  /** What a log file holds. */
  public enum Kind {
    COMMIT,
    CHECKSUM,
    COMPACTION,
    /** A classic or V2 checkpoint. */
    CHECKPOINT,
    /** One part of a multi-part checkpoint. */
    CHECKPOINT_PART
  }

  public String path() {
    return entry.path();
  }

  /** Tells whether this is a checkpoint, or a part of one. */
  public boolean isCheckpoint() {
    return kind == Kind.CHECKPOINT || kind == Kind.CHECKPOINT_PART;
  }
}
