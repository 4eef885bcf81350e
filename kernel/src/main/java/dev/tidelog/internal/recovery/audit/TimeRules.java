package dev.tidelog.internal.recovery.audit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.time.SealedTimes;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rules of in-commit timestamps, held against each commit and against the table's properties.
 */
final class TimeRules {
  /** Writers' clocks may differ from ours by this much. */
  private static final Duration TOLERATED_LEAD = Duration.ofMinutes(10);

  private final LogInventory log;
  private final Findings findings;
  private final long future;
  private @Nullable CommitFacts lastStamped;
  private @Nullable Boolean wasOn;
  private boolean inFuture;

  /** The version that was seen to turn the feature on, or -1. */
  private long enabledAt = -1;

  private long lastOff = -1;
  private List<String> declared = List.of();
  private long declaredAt = -1;

  TimeRules(LogInventory log, Findings findings) {
    this.log = log;
    this.findings = findings;
    this.future = log.root().environment().clock().instant().plus(TOLERATED_LEAD).toEpochMilli();
  }

  /** Judges a commit; {@code followsOn} says that the state before it is known. */
  void judge(CommitFacts commit, boolean infoFirst, boolean followsOn, Definition after) {
    long version = commit.version();
    Long stamp = commit.stamp();
    // Where the state is a guess, a commit's own timestamp shows that the feature is on.
    boolean on = after.hasInCommitTimestamps() || (!followsOn && stamp != null);
    if (followsOn) {
      enabledAt = on && (version == 0 || Boolean.FALSE.equals(wasOn)) ? version : enabledAt;
      lastOff = on ? lastOff : version;
    }
    wasOn = followsOn ? on : null;
    noteProperties(version, after);
    if (!on) {
      lastStamped = null;
      return;
    }
    if (stamp == null || !infoFirst) {
      report(
          FindingCode.COMMIT_INFO_MISPLACED,
          version,
          "Version "
              + version
              + (stamp == null
                  ? " has no commitInfo with an inCommitTimestamp"
                  : " does not have its commitInfo first")
              + ", as in-commit timestamps require.");
    }
    if (stamp != null) {
      judgeOrder(commit, stamp);
    }
  }

  private void judgeOrder(CommitFacts commit, long stamp) {
    long version = commit.version();
    CommitFacts before = lastStamped;
    if (before != null && !commit.isNotStampedBefore(before)) {
      Finding finding =
          finding(
              FindingCode.TIME_NOT_RISING,
              version,
              "Version "
                  + version
                  + " is stamped "
                  + Instant.ofEpochMilli(stamp)
                  + ", which is not after version "
                  + before.version()
                  + " at "
                  + Instant.ofEpochMilli(requireNonNull(before.stamp()))
                  + ", so a time can give the wrong version.");
      add(finding, log.isAccepted(version) || log.isAccepted(before.version()));
    }
    // One fast clock drags every later commit with it, so only the first is named.
    if (stamp > future && !inFuture) {
      report(
          FindingCode.TIME_IN_FUTURE,
          version,
          "Version "
              + version
              + " is stamped "
              + Instant.ofEpochMilli(stamp)
              + ", which lies in the future. Check the clocks of its writer and of this machine.");
    }
    inFuture = stamp > future;
    lastStamped = commit;
  }

  private void noteProperties(long version, Definition definition) {
    Map<String, String> properties =
        definition.metadata().map(Metadata::configuration).orElse(Map.of());
    List<String> now =
        List.of(
            Boolean.toString(definition.hasInCommitTimestamps()),
            properties.getOrDefault(TableProperties.ENABLEMENT_VERSION, ""),
            properties.getOrDefault(TableProperties.ENABLEMENT_TIMESTAMP, ""));
    declaredAt = now.equals(declared) ? declaredAt : version;
    declared = now;
  }

  /** Judges the latest properties, which are the only ones that readers use. */
  void finish(Definition latest) {
    latest.metadata().ifPresent(this::judgeSeal);
    if (latest.hasInCommitTimestamps()) {
      judgeEnablement(latest.metadata().orElseThrow());
    }
  }

  private void judgeEnablement(Metadata metadata) {
    Long version = TableProperties.number(metadata, TableProperties.ENABLEMENT_VERSION);
    Long millis = TableProperties.number(metadata, TableProperties.ENABLEMENT_TIMESTAMP);
    long at = declaredAt < 0 ? log.latest() : declaredAt;
    if (!metadata.configuration().containsKey(TableProperties.ENABLEMENT_VERSION)
        && !metadata.configuration().containsKey(TableProperties.ENABLEMENT_TIMESTAMP)) {
      if (lastOff >= 0) {
        report(
            FindingCode.ENABLEMENT_MISMATCH,
            at,
            "In-commit timestamps were off at version "
                + lastOff
                + ", and no enablement properties say where they begin.");
      }
      return;
    }
    if (version == null || version < 0 || millis == null) {
      report(
          FindingCode.ENABLEMENT_MISMATCH,
          at,
          "One of "
              + TableProperties.ENABLEMENT_VERSION
              + " and "
              + TableProperties.ENABLEMENT_TIMESTAMP
              + " is missing or is not a number.");
      return;
    }
    Long stamp = log.commit(version).map(CommitFacts::stamp).orElse(null);
    // Where a lost commit hid the change, the version last seen without the feature still bounds
    // it.
    boolean rightVersion =
        version <= log.latest()
            && (enabledAt > lastOff
                ? enabledAt == version || mayBeginAgainAt(version)
                : version > lastOff);
    if (rightVersion && (stamp == null || stamp.equals(millis))) {
      return;
    }
    String claim =
        "The properties say that in-commit timestamps begin at version "
            + version
            + " ("
            + Instant.ofEpochMilli(millis)
            + ")";
    if (lastOff < 0 && (enabledAt == 0 || version > log.latest())) {
      findings.add(
          Findings.warning(
              FindingCode.ENABLEMENT_MISMATCH,
              null,
              at,
              claim + ", which is not so in this log. A clone inherits them from its source.",
              "None is needed for Tidelog, which goes by the commits. Other engines may refuse to travel in time."));
    } else {
      report(
          FindingCode.ENABLEMENT_MISMATCH,
          at,
          claim
              + (rightVersion
                  ? ", but that commit is stamped " + Instant.ofEpochMilli(requireNonNull(stamp))
                  : ", but the log has them from version " + Math.max(enabledAt, lastOff + 1))
              + ".");
    }
  }

  /** In versions that are gone, the feature may have been turned off, and then on again. */
  private boolean mayBeginAgainAt(long version) {
    return version > enabledAt && log.commit(version - 1).map(CommitFacts::stamp).isEmpty();
  }

  private void judgeSeal(Metadata metadata) {
    Long version = TableProperties.number(metadata, TableProperties.SEALING_VERSION);
    // The seal of a table that has had timestamps from birth was inherited by a clone.
    if (version == null || !log.commits().containsKey(version) || enabledAt == 0) {
      return;
    }
    Findings.damageIn(
            () -> {
              JsonValue seal =
                  log.files()
                      .info(version)
                      .orElse(CommitInfo.NONE)
                      .extension()
                      .get(SealedTimes.MEMBER);
              SealedTimes.parse(Objects.requireNonNullElse(seal, JsonObject.EMPTY), version);
            })
        .ifPresent(
            damage ->
                report(
                    FindingCode.TIMES_LOST,
                    version,
                    "The times that version "
                        + version
                        + " sealed cannot be read, so earlier versions go by their file times."));
  }

  private void report(FindingCode code, long version, String message) {
    add(finding(code, version, message), log.isAccepted(version));
  }

  private Finding finding(FindingCode code, long version, String message) {
    return Findings.error(
        code, log.pathOf(version), version, message, Remedies.fetchOrAccept(version));
  }

  private void add(Finding finding, boolean accepted) {
    findings.add(accepted ? Findings.softened(finding, "It was accepted as intended.") : finding);
  }
}
