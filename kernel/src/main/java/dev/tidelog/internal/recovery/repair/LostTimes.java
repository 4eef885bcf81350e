package dev.tidelog.internal.recovery.repair;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileTimes;
import dev.tidelog.internal.recovery.audit.Comparison;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.internal.recovery.audit.VersionTimes;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.recovery.RepairReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Takes the times of versions that carry none of their own from a healthy copy.
 *
 * @param fetchedCommits the commits that this repair brought, whose files have today's time
 */
record LostTimes(
    Survey other, VersionTimes otherTimes, Set<Long> fetchedCommits, RepairActions repairs) {
  /**
   * Records the other's times of versions that go by their file time here, unless ours are the
   * truer.
   */
  void restore(Survey own, VersionTimes ownTimes) {
    Comparison history = Comparison.of(own, other);
    List<CommitFacts> unsealed =
        ownTimes.goingByFileTime().stream()
            .filter(commit -> history.isSame(commit.version()))
            .toList();
    List<CommitFacts> untouched =
        unsealed.stream().filter(commit -> !fetchedCommits.contains(commit.version())).toList();
    boolean theirsAreTruer =
        areTruer(
            FileTimes.samples(other.log().listing(), untouched),
            FileTimes.samples(own.log().listing(), untouched));
    Map<Long, ReplicaManifest.RecordedTime> restored = new TreeMap<>();
    for (CommitFacts commit : unsealed) {
      long version = commit.version();
      Optional<CommitTime> theirs =
          otherTimes
              .of(version)
              .filter(time -> time.timestampSource() != TimestampSource.IN_COMMIT);
      Optional<Long> millis =
          theirs
              .filter(time -> theirsAreTruer || time.timestampSource() == TimestampSource.SEALED)
              .map(time -> time.timestamp().toEpochMilli())
              // A fetched commit has today's file time, which would drag every later version with
              // it.
              .or(
                  () ->
                      Optional.ofNullable(commit.ownMillis())
                          .filter(written -> fetchedCommits.contains(version)));
      if (millis.isPresent()
          && !millis.equals(ownTimes.of(version).map(time -> time.timestamp().toEpochMilli()))) {
        restored.put(version, new ReplicaManifest.RecordedTime(millis.get(), commit.sha256()));
      }
    }
    own.metadata()
        .filter(metadata -> !restored.isEmpty())
        .ifPresent(metadata -> record(own.root(), metadata.id(), restored));
  }

  private static boolean areTruer(List<FileTimes.Sample> theirs, List<FileTimes.Sample> ours) {
    if (FileTimes.lookReset(ours)) {
      return true;
    }
    return !FileTimes.lookReset(theirs) && FileTimes.drift(theirs) <= FileTimes.drift(ours);
  }

  private void record(
      TableRoot root, String tableId, Map<Long, ReplicaManifest.RecordedTime> times) {
    repairs.record(
        times.keySet().stream().map(CommitLog.of(root)::pathOf).toList(),
        RepairReport.Kind.TIME_RESTORED,
        () -> {
          repairs.keep(ReplicaManifest.PATH);
          ReplicaManifest.read(root, tableId)
              .orElse(ReplicaManifest.blank(tableId))
              .withTimes(times)
              .write(root);
          times.forEach((version, time) -> FileTimes.set(root, version, time.millis()));
        });
  }
}
