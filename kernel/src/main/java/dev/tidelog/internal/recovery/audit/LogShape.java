package dev.tidelog.internal.recovery.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.AcceptedEdits;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.Lineage;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Judges which files a log has: its gaps, its two ends, its hint and the records beside it. */
final class LogShape {
  /** A longer gap is one finding, instead of one for each version. */
  private static final int MAX_NAMED = 100;

  private final LogInventory log;
  private final Survey survey;
  private final Set<Long> checkpoints;
  private final NavigableMap<Long, LogFile> checksums = new TreeMap<>();

  LogShape(LogInventory log, Survey survey) {
    this.log = log;
    this.survey = survey;
    this.checkpoints =
        log.listing().checkpoints().stream().map(Checkpoint::version).collect(Collectors.toSet());
    log.listing().derivedFiles().stream()
        .filter(file -> file.kind() == LogFile.Kind.CHECKSUM)
        .forEach(file -> checksums.put(file.version(), file));
  }

  void judge(boolean hasInCommitTimestamps) {
    long first = log.commits().isEmpty() ? log.latest() + 1 : log.commits().firstKey();
    if (first > 0 && !checkpoints.contains(first)) {
      judgeStart(first, hasInCommitTimestamps);
    }
    long previous = first;
    for (long version : log.commits().keySet()) {
      judgeGap(previous + 1, version - 1);
      previous = version;
    }
    judgeGap(previous + 1, log.latest());
    long copied =
        log.manifest().filter(own -> log.isReplica()).map(ReplicaManifest::settled).orElse(-1L);
    if (copied > log.latest() && !checksums.containsKey(copied) && !log.files().has(copied)) {
      survey.findings.add(
          missing(
              copied,
              "The commit of version " + copied + " is missing, although a copy brought it."));
    }
    for (long version : checksums.tailMap(log.latest(), false).keySet()) {
      if (!log.files().has(version)) {
        survey.findings.add(
            Findings.error(
                FindingCode.COMMIT_MISSING,
                log.pathOf(version),
                version,
                "The commit of version "
                    + version
                    + " is missing, although its checksum file shows that it was made.",
                Remedies.FETCH
                    + " If it is lost for good, delete "
                    + log.files().checksumPath(version)
                    + "."));
      }
    }
    judgeHint();
    judgeRecords();
  }

  /** A finished cleanup leaves a log that starts with a checkpoint and its commit. */
  private void judgeStart(long first, boolean hasInCommitTimestamps) {
    long lost = first - 1;
    boolean anchored = checkpoints.contains(lost);
    Finding finding =
        missing(
            lost,
            anchored
                ? "The commit of version "
                    + lost
                    + " is missing. Its checkpoint gives its rows, but not its time."
                : "The log starts at version "
                    + first
                    + " with no checkpoint there, so the commit before it is missed.");
    boolean isLoss =
        anchored
            ? hasInCommitTimestamps
            : survey.rebuildable.ranges().isEmpty() || checksums.containsKey(lost);
    survey.findings.add(
        isLoss ? finding : Findings.softened(finding, "A cleanup can leave a log so."));
  }

  private void judgeGap(long first, long last) {
    if (first > last) {
      return;
    }
    VersionRange gap = new VersionRange(first, last);
    // A copy that is cut short after a checkpoint leaves that version's commit out too.
    if (log.isHole(first)
        && (log.isHole(last) || (log.isHole(last - 1) && checkpoints.contains(last)))) {
      survey.findings.add(
          Findings.warning(
              FindingCode.HISTORY_HOLE,
              null,
              first,
              "The history has a hole at version "
                  + gap
                  + ", which the source had cleaned up before it was copied. A time inside it is refused.",
              "Copy more often than the source's delta.logRetentionDuration. Recovery.repairFrom a copy that has these versions fills it."));
    } else if (last - first >= MAX_NAMED) {
      survey.findings.add(missing(first, "The commits of versions " + gap + " are missing."));
    } else {
      for (long version = first; version <= last; version++) {
        survey.findings.add(missing(version, "The commit of version " + version + " is missing."));
      }
    }
  }

  private Finding missing(long version, String message) {
    return Findings.error(
        FindingCode.COMMIT_MISSING, log.pathOf(version), version, message, Remedies.FETCH);
  }

  private void judgeHint() {
    TableRoot root = log.root();
    OptionalLong hint = log.hint();
    Optional<byte[]> text = root.readStart(log.files().hintPath(), 16 << 20);
    // A hint that has moved since the listing was written by a live writer.
    if (text.isEmpty() || !hint.equals(CommitLog.of(root).hint().read())) {
      return;
    }
    boolean parses = hint.isPresent() && isJson(text.get());
    if (!parses || !checkpoints.contains(hint.getAsLong())) {
      survey.findings.add(
          Findings.error(
              FindingCode.HINT_BAD,
              log.files().hintPath(),
              hint.orElse(-1),
              parses
                  ? "_last_checkpoint points at version "
                      + hint.getAsLong()
                      + ", which has no whole checkpoint."
                  : "_last_checkpoint is empty, torn or names no version.",
              "Run Recovery.at(TABLE).repair(depth), which points it at the newest sound checkpoint."));
    }
  }

  private static boolean isJson(byte[] text) {
    try {
      Json.parseObject(new String(text, UTF_8));
      return true;
    } catch (IOException torn) {
      return false;
    }
  }

  private void judgeRecords() {
    if (log.manifest().isEmpty() && log.root().stat(ReplicaManifest.PATH).isPresent()) {
      survey.findings.add(
          Findings.warning(
              FindingCode.RECORD_BAD,
              ReplicaManifest.PATH,
              -1,
              "The replica's manifest cannot be read, so its recorded times and holes are ignored and it takes commits.",
              "Run Replication.copy again, which writes it anew."));
    }
    if (!log.lineage().isReadable()) {
      survey.findings.add(
          Findings.warning(
              FindingCode.RECORD_BAD,
              Lineage.PATH,
              -1,
              "The record of promotions cannot be read, so a copy that shares no commit with this table counts as forked.",
              "Put the file back from a replica. On a replica, the next copy writes it anew."));
    }
    if (AcceptedEdits.read(log.root()).isEmpty()) {
      survey.findings.add(
          Findings.warning(
              FindingCode.RECORD_BAD,
              AcceptedEdits.PATH,
              -1,
              "The record of accepted edits cannot be read, so it accepts none.",
              "Run Recovery.at(TABLE).accept(VERSION) again for each."));
    }
  }
}
