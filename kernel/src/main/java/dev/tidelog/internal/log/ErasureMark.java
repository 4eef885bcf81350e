package dev.tidelog.internal.log;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;

/** The member of {@code commitInfo.tidelog} by which an erasure gives up all earlier versions. */
public final class ErasureMark {
  public static final String MEMBER = "erasure";

  private ErasureMark() {}

  static boolean isIn(CommitInfo info) {
    return info.extension().get(MEMBER) != null;
  }

  /**
   * Returns the newest version that has the mark, or 0. It reads the start of every commit after
   * that one.
   */
  public static long newestIn(CommitLog log) {
    for (long version : log.list().commits().descendingKeySet()) {
      try {
        if (log.info(version).filter(ErasureMark::isIn).isPresent()) {
          return version;
        }
      } catch (TidelogException e) {
        if (!LogErrors.isDamage(e)) {
          throw e;
        }
      }
    }
    return 0;
  }
}
