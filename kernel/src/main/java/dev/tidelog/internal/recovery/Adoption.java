package dev.tidelog.internal.recovery;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.Committed;
import dev.tidelog.internal.commit.TableContext;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.internal.time.Era;
import dev.tidelog.internal.time.SealedTimes;
import dev.tidelog.recovery.AdoptReport;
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
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The plan of the one commit that turns in-commit timestamps on and seals the earlier times.
 *
 * @param change empty if the table needs nothing
 */
public record Adoption(Optional<Change> change, long sealedVersions, List<Finding> warnings) {
  /** Adopts a table. The plan is made again whenever another writer commits first. */
  public static AdoptReport run(TableContext table, SealFrom from) {
    List<Adoption> plans = new CopyOnWriteArrayList<>();
    Committed committed =
        table
            .committer()
            .commit(
                state -> {
                  Adoption plan = plan(table, state, from);
                  plans.add(plan);
                  return plan.change();
                });
    return plans.get(plans.size() - 1).report(committed.state().version());
  }

  public static AdoptReport preview(TableContext table, SealFrom from) {
    LogState state = table.log().latest();
    Adoption plan = plan(table, state, from);
    if (plan.change().isEmpty()) {
      return plan.report(state.version());
    }
    table.committer().requireCommittable(state);
    return plan.report(state.version() + 1);
  }

  private AdoptReport report(long version) {
    return new AdoptReport(version, change.isPresent(), sealedVersions, warnings);
  }

  private static Adoption plan(TableContext table, LogState state, SealFrom from) {
    CommitTimes times = table.timeline().afresh(state.requireReadable());
    Era era = times.era();
    LogListing early =
        LogListing.of(table.root(), 0, Math.min(state.version(), era.firstVersion() - 1));
    NavigableMap<Long, Long> sealed = SealedTimes.of(state).millisByVersion();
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
    } else if (fromFiles.stream().anyMatch(version -> isAfterEnablement(wanted, version, era))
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
    keepOrder(wanted, era.firstMillis());

    long changed =
        wanted.entrySet().stream()
            .filter(time -> !time.getValue().equals(sealed.get(time.getKey())))
            .count();
    if (changed == 0 && state.hasInCommitTimestamps()) {
      return new Adoption(Optional.empty(), 0, List.of());
    }
    return new Adoption(Optional.of(change(state, wanted, from)), changed, warnings);
  }

  /** Raising can carry true file times a millisecond for each version past the enablement. */
  private static boolean isAfterEnablement(NavigableMap<Long, Long> times, long version, Era era) {
    return requireNonNull(times.get(version)) - times.size() >= era.firstMillis();
  }

  private static Change change(LogState state, NavigableMap<Long, Long> times, SealFrom from) {
    Metadata metadata =
        state
            .metadata()
            .withProperty(TableProperties.IN_COMMIT_TIMESTAMPS, "true")
            .withProperty(TableProperties.SEALING_VERSION, Long.toString(state.version() + 1));
    return Change.of("ADOPT", List.of(metadata))
        .withParameters(
            Map.of("sealedFrom", from == SealFrom.COMMIT_INFO ? "commitInfo" : "fileTimes"))
        .withMetrics(Map.of("numSealedVersions", Integer.toString(times.size())))
        .withExtension(SealedTimes.MEMBER, new SealedTimes(times).toJson())
        .after(times.isEmpty() ? Long.MIN_VALUE : times.lastEntry().getValue())
        .withoutCleanup();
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
              + " has a commitInfo.timestamp to seal. Seal the file times, or first fetch them with 'tidelog repair --from' the original.");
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
        "To seal from each commitInfo.timestamp, run 'tidelog adopt --from-commit-info', which also replaces an earlier seal.");
  }
}
