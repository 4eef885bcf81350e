package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.reachability.NeededFile;

/** A file, and versions that cannot be read without it. A file may be needed more than once. */
public record FileNeed(FileUse use, VersionRange versions) {
  public NeededFile file() {
    return use.file();
  }
}
