package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.history.VersionRange;

/** A file, and versions that cannot be read without it. A file may be needed more than once. */
public record Need(FileUse use, VersionRange versions) {
  public NeededFile file() {
    return use.file();
  }
}
