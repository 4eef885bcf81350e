package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.FindingCode;
import java.util.Set;

/** Finds the versions that a replica has at other times than its source. */
record TimeComparison(
    LogInventory ours, VersionTimes replica, VersionTimes source, Findings findings) {
  void judge(Set<Long> differing) {
    for (long version : ours.commits().keySet()) {
      if (!differing.contains(version)) {
        replica
            .of(version)
            .ifPresent(copy -> source.of(version).ifPresent(original -> compare(copy, original)));
      }
    }
  }

  private void compare(CommitTime copy, CommitTime original) {
    // The same commit has the same timestamp. A replica that is behind may not yet know that it
    // stopped counting.
    if (copy.timestamp().equals(original.timestamp())
        || copy.timestampSource() == TimestampSource.IN_COMMIT
        || original.timestampSource() == TimestampSource.IN_COMMIT) {
      return;
    }
    long version = copy.version();
    String message =
        "Version "
            + version
            + " has the time "
            + copy.timestamp()
            + " ("
            + copy.timestampSource()
            + ") in the replica, and "
            + original.timestamp()
            + " ("
            + original.timestampSource()
            + ") in the source.";
    boolean sourceLostIt =
        copy.timestampSource() == TimestampSource.SEALED
            && original.timestampSource() == TimestampSource.FILE_TIME;
    findings.add(
        sourceLostIt
            ? Findings.warning(
                FindingCode.TIME_DIFFERS,
                ours.pathOf(version),
                version,
                message + " The source's file time has changed since it was recorded.",
                "Run Recovery.at(SOURCE).repairFrom(REPLICA, depth), then Recovery.at(SOURCE).adopt().")
            : Findings.error(
                FindingCode.TIME_DIFFERS,
                ours.pathOf(version),
                version,
                message,
                "Run Recovery.at(REPLICA).repairFrom(SOURCE, depth) to restore the times, and Recovery.at(SOURCE).adopt() so that they survive any later copy."));
  }
}
