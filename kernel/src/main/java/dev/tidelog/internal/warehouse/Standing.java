package dev.tidelog.internal.warehouse;

import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.ExternalFiles;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.internal.recovery.UnseenCommits;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import dev.tidelog.recovery.TableStatus;
import dev.tidelog.storage.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges a replica without its source. Whatever cannot be told counts against it. */
public record Standing(
    Optional<String> replicaOf,
    CommitTime latest,
    Optional<Instant> recoveryPoint,
    Optional<Duration> rpo,
    boolean isAppendOnly,
    List<Finding> findings)
    implements TableStatus {
  /**
   * A recovery point further ahead than this comes from a clock that is wrong, and not merely off.
   */
  private static final Duration MAX_LEAD = Duration.ofMinutes(1);

  private static final String COPY_AGAIN = "Run Replication.copy, and see that it keeps running.";

  public static Standing of(TableContext table, @Nullable Duration maxRpo) {
    TableRoot root = table.root();
    // The point is read first, so that the log has at least its version.
    Optional<RecoveryPoint> stored = RecoveryPoint.read(root);
    LogState head = table.log().latest().requireReadable();
    CommitTime latest = table.timeline().upTo(head).of(head.version());
    Optional<ReplicaManifest> manifest =
        ReplicaManifest.read(root, head.metadata().id()).filter(own -> own.source() != null);
    if (manifest.isEmpty()) {
      return new Standing(
          Optional.empty(),
          latest,
          Optional.empty(),
          Optional.empty(),
          false,
          maxRpo == null
              ? List.of()
              : List.of(
                  error(
                      FindingCode.RPO_EXCEEDED,
                      "The table is no replica, so it has no recovery point.",
                      "Ask this of its replica. If another tool made this one, run Replication.copy onto it once.")));
    }
    Instant now = root.environment().clock().instant();
    List<Finding> findings = new ArrayList<>();
    Optional<Instant> point =
        stored
            .filter(known -> known.holdsFor(head))
            .map(known -> known.assured(root.environment()));
    if (point.isEmpty()) {
      findings.add(
          stored.isEmpty()
              ? error(
                  FindingCode.RPO_EXCEEDED,
                  UnseenCommits.in(head, Severity.WARNING).isPresent()
                      ? "The source may hold commits outside its log, as with a catalog, so no copy can record that the replica was current."
                      : "No copy has recorded that the replica was current.",
                  COPY_AGAIN)
              : error(
                  FindingCode.RPO_EXCEEDED,
                  "The replica no longer has version "
                      + stored.get().version()
                      + " as it was copied.",
                  "Run Recovery.check on it, and then Replication.copy."));
    } else if (point.get().isAfter(now.plus(MAX_LEAD))) {
      findings.add(
          error(
              FindingCode.TIME_IN_FUTURE,
              "The last copy recorded "
                  + point.get()
                  + ", which is yet to come, so the recovery point is not known.",
              "Set the clocks right, and run Replication.copy."));
      point = Optional.empty();
    }
    Optional<Duration> rpo =
        point.map(time -> Duration.ofMillis(Math.max(0, now.toEpochMilli() - time.toEpochMilli())));
    if (maxRpo != null && rpo.filter(age -> age.compareTo(maxRpo) > 0).isPresent()) {
      findings.add(
          error(
              FindingCode.RPO_EXCEEDED,
              "The replica was last known to be current at "
                  + point.orElseThrow()
                  + ", which is longer ago than allowed.",
              COPY_AGAIN));
    }
    if (head.version() > manifest.get().claimed()
        && head.version() > ReplicaManifest.read(root).map(ReplicaManifest::claimed).orElse(-1L)) {
      findings.add(
          error(
              FindingCode.REPLICA_AHEAD,
              "Version "
                  + head.version()
                  + " was not brought by a copy, so another engine may have written to the replica.",
              "Compare it with its source by Replication.verify."));
    }
    ExternalFiles.dependenceOf(head).ifPresent(findings::add);
    return new Standing(
        Optional.ofNullable(manifest.get().source()).map(Stores::redact),
        latest,
        point,
        rpo,
        Deleter.APPEND_ONLY.existsIn(root),
        List.copyOf(findings));
  }

  private static Finding error(FindingCode code, String message, String remedy) {
    return Findings.error(code, null, -1, message, remedy);
  }
}
