package dev.tidelog.internal.recovery;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.internal.time.SealedTimes;
import dev.tidelog.internal.time.TimestampEnablement;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.SealFrom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The times that a sealing commit is to hold. A seal replaces the one before it, so it covers every
 * version that is still in the log, and none that cleanup has removed.
 */
record SealPlan(NavigableMap<Long, Long> millisByVersion, List<Finding> warnings) {
  /** Plans the seal of the versions that have no in-commit timestamp. */
  static SealPlan ofEarlyVersions(TableContext table, LogState state, SealFrom from) {
    CommitTimes times = table.timeline().afresh(state.requireReadable());
    TimestampEnablement enablement = times.enablement();
    LogListing early =
        table.log().commits().list(0, Math.min(state.version(), enablement.firstVersion() - 1));
    NavigableMap<Long, Long> wanted = new TreeMap<>();
    List<Long> fromFiles = new ArrayList<>();
    for (long version : early.commits().keySet()) {
      times
          .find(version)
          .ifPresent(
              time -> {
                wanted.put(version, time.timestamp().toEpochMilli());
                if (time.timestampSource() == TimestampSource.FILE_TIME) {
                  fromFiles.add(version);
                }
              });
    }
    List<Finding> warnings = new ArrayList<>();
    if (from == SealFrom.COMMIT_INFO) {
      wanted.putAll(writerTimes(table.root(), wanted.keySet()));
    } else if (fromFiles.stream()
            .anyMatch(version -> isAfterEnablement(wanted, version, enablement))
        && hasWriterTimes(table.root(), fromFiles)) {
      wanted.putAll(writerTimes(table.root(), fromFiles));
      warnings.add(
          lost(
              fromFiles,
              "They are later than the first in-commit timestamp, so each commitInfo.timestamp is sealed instead."));
    } else if (FileTimes.lookReset(
        FileTimes.samples(early, CommitFacts.readAll(table.root(), fromFiles).values()))) {
      warnings.add(lost(fromFiles, "They are sealed as they are."));
    }
    keepOrder(wanted, enablement.firstMillis());
    return new SealPlan(wanted, warnings);
  }

  /** Plans the seal of every version, for when in-commit timestamps stop counting. */
  static SealPlan ofAllVersions(TableContext table, LogState state, SealFrom from) {
    SealPlan early = ofEarlyVersions(table, state, from);
    if (!state.hasInCommitTimestamps()) {
      return early;
    }
    NavigableMap<Long, Long> all = new TreeMap<>(early.millisByVersion());
    try (Stream<Commit> history = table.timeline().history()) {
      history
          .takeWhile(commit -> commit.timestampSource() == TimestampSource.IN_COMMIT)
          .filter(commit -> commit.version() <= state.version())
          .forEach(commit -> all.put(commit.version(), commit.timestamp().toEpochMilli()));
    }
    keepOrder(all, Long.MAX_VALUE);
    return new SealPlan(all, early.warnings());
  }

  /** Counts the versions whose time a seal lacks, or has otherwise. */
  long countNotIn(SealedTimes sealed) {
    return millisByVersion.entrySet().stream()
        .filter(time -> !time.getValue().equals(sealed.millisByVersion().get(time.getKey())))
        .count();
  }

  /** Raising can carry true file times a millisecond for each version past the enablement. */
  private static boolean isAfterEnablement(
      NavigableMap<Long, Long> times, long version, TimestampEnablement enablement) {
    return requireNonNull(times.get(version)) - times.size() >= enablement.firstMillis();
  }

  private static boolean hasWriterTimes(TableRoot root, List<Long> versions) {
    return CommitFacts.readAll(root, versions).values().stream()
        .anyMatch(commit -> commit.ownMillis() != null);
  }

  /** A commit without a time of its own is put next to its nearest neighbour that has one. */
  private static Map<Long, Long> writerTimes(TableRoot root, Collection<Long> versions) {
    NavigableMap<Long, Long> known = new TreeMap<>();
    for (CommitFacts commit : CommitFacts.readAll(root, versions).values()) {
      Optional.ofNullable(commit.ownMillis())
          .ifPresent(millis -> known.put(commit.version(), millis));
    }
    if (known.isEmpty() && !versions.isEmpty()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "No early commit of "
              + root
              + " has a commitInfo.timestamp to seal. Seal the file times, or first fetch them with Recovery.repairFrom the original.");
    }
    Map<Long, Long> times = new HashMap<>();
    for (long version : versions) {
      Map.Entry<Long, Long> near =
          Objects.requireNonNullElse(known.floorEntry(version), known.firstEntry());
      times.put(version, near.getValue() + version - near.getKey());
    }
    return times;
  }

  /** Makes times rise, and end before the first in-commit timestamp. */
  private static void keepOrder(NavigableMap<Long, Long> times, long limit) {
    long floor = Long.MIN_VALUE;
    for (Map.Entry<Long, Long> time : times.entrySet()) {
      floor = Math.max(floor + 1, time.getValue());
      time.setValue(floor);
    }
    long ceiling = limit;
    for (Map.Entry<Long, Long> time : times.descendingMap().entrySet()) {
      ceiling = Math.min(ceiling - 1, time.getValue());
      time.setValue(ceiling);
    }
  }

  private static Finding lost(List<Long> versions, String consequence) {
    return Findings.warning(
        FindingCode.TIMES_LOST,
        null,
        versions.get(0),
        "The file times (mtimes) of versions "
            + new VersionRange(versions.get(0), versions.get(versions.size() - 1))
            + " look reset by a copy. "
            + consequence,
        "To seal from each commitInfo.timestamp, run Recovery.adopt(SealFrom.COMMIT_INFO), which also replaces an earlier seal.");
  }
}
