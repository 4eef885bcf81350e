package dev.tidelog.internal.housekeeping;

import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.internal.time.Era;
import java.time.Instant;

/** The start of a retention window, held against commit times. */
record Cutoff(Instant time, CommitTimes times) {
  /** Tells whether a version is known to have been committed at or before the cutoff. */
  boolean isPast(long version) {
    // A copy may have reset an early version's mtime, but it came before the first timestamp.
    Era era = times.era();
    if (version < era.firstVersion()
        && era.firstVersion() != Era.NEVER
        && era.firstMillis() <= time.toEpochMilli()) {
      return true;
    }
    return times.find(version).filter(at -> !at.timestamp().isAfter(time)).isPresent();
  }

  /** Returns the newest of some versions, given in order, that is past the cutoff, or -1. */
  long newestPast(long[] versions) {
    int past = -1;
    int recent = versions.length;
    while (recent - past > 1) {
      int middle = (past + recent) >> 1;
      if (isPast(versions[middle])) {
        past = middle;
      } else {
        recent = middle;
      }
    }
    return past < 0 ? -1 : versions[past];
  }
}
