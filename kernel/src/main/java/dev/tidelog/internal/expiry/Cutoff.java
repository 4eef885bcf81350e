package dev.tidelog.internal.expiry;

import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.internal.time.TimestampEnablement;
import java.time.Instant;

/** The start of a retention window, held against commit times. */
public record Cutoff(Instant time, CommitTimes times) {
  /** Tells whether a version is known to have been committed at or before the cutoff. */
  public boolean isPast(long version) {
    // A copy may have reset an early version's mtime, but it came before the first timestamp.
    TimestampEnablement enablement = times.enablement();
    if (version < enablement.firstVersion()
        && enablement.firstVersion() != TimestampEnablement.NEVER
        && enablement.firstMillis() <= time.toEpochMilli()) {
      return true;
    }
    return times.find(version).filter(at -> !at.timestamp().isAfter(time)).isPresent();
  }

  /** Returns the newest of some versions, given in order, that is past the cutoff, or -1. */
  public long newestPast(long[] versions) {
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
