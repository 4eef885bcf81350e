package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;

/** The source has lost a file that its latest version needs, so a copy must stop short of it. */
final class SourceDamaged extends TidelogException {
  private static final long serialVersionUID = 1;

  private final long version;

  SourceDamaged(long version, String fault) {
    super(
        ErrorCode.CORRUPT_DATA,
        fault
            + " The replica stays before that version. Repair the source from a healthy copy, or use Replication.withDamagedFilesSkipped to copy on without the file.");
    this.version = version;
  }

  /** Returns the version that brought the file. */
  long version() {
    return version;
  }
}
