package dev.tidelog.internal.recovery.copy;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.UnseenCommits;
import dev.tidelog.internal.recovery.audit.Comparison;
import dev.tidelog.internal.recovery.audit.Fork;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings a replica up to the version that its source has now. It only ever reads the source. */
public final class Copier {
  private static final int MAX_ROUNDS = 20;

  private final TableContext table;
  private final TableRoot source;
  private final CommitLog sourceLog;
  private final TableRoot replica;
  private final CommitLog replicaLog;
  private final CopySettings settings;
  private final boolean preview;
  private final CopyTally tally;

  /** The replica's recovery point as it is stored, where this copy has had a reason to read it. */
  private Optional<RecoveryPoint> point = Optional.empty();

  private Copier(TableContext table, TableRoot replica, CopySettings settings) {
    this.table = table;
    this.source = table.root();
    this.sourceLog = CommitLog.of(source);
    this.replica = replica;
    this.replicaLog = CommitLog.of(replica);
    this.settings = settings;
    this.preview = settings.has(CopySettings.Option.PREVIEW);
    this.tally =
        new CopyTally(
            settings.progress(),
            preview ? null : SetAsideFolder.forReplaced(replica.environment()));
  }

  public static CopyReport copy(TableContext source, TableRoot replica, CopySettings settings) {
    TableFolders.requireApart(source.root(), replica);
    Optional<RecoveryPoint> point =
        settings.has(CopySettings.Option.GLANCE) || settings.has(CopySettings.Option.FOLLOWING)
            ? RecoveryPoint.read(replica)
            : Optional.empty();
    if (settings.has(CopySettings.Option.GLANCE)
        && point.isPresent()
        && !Materializer.begins(settings, replica)
        && Glance.confirms(point.get(), source.root(), replica, settings)) {
      return new CopyReport(point.get().version(), 0, 0, List.of(), List.of(), List.of());
    }
    Copier copier = new Copier(source, replica, AppendOnly.applied(settings, replica));
    copier.point = point;
    return copier.run();
  }

  private CopyReport run() {
    for (int round = 1; round <= MAX_ROUNDS; round++) {
      if (round()) {
        if (settings.has(CopySettings.Option.PRUNE)) {
          new Pruning(source, replica, settings, tally).run();
        } else if (settings.has(CopySettings.Option.GLANCE)
            && !settings.has(CopySettings.Option.FOLLOWING)
            && !preview
            && point.filter(last -> last.glance() == null).isPresent()
            && tally.report().filesCopied() > 0) {
          // Only a round that finds the two level can leave a glance for the next copy.
          var unused = round();
        }
        return tally.report();
      }
    }
    throw new TidelogException(
        ErrorCode.VERSION_UNAVAILABLE,
        "The log of "
            + source
            + " is cleaned up faster than it can be copied. Raise its delta.logRetentionDuration or pin a version, then copy again. If nothing is cleaning it up, its checkpoint is damaged: run Recovery.check on it.");
  }

  /** Makes one plan and carries it out. Returns false if another is needed. */
  private boolean round() {
    try {
      Sighting sighting =
          Sighting.now(source, replica, settings, point.map(RecoveryPoint::version).orElse(-1L));
      ReplicaStatus status = ReplicaStatus.of(source, replica, settings);
      tally.aimAt(status.source().latestVersion());
      if (status.isLevel()) {
        if (settings.has(CopySettings.Option.PRUNE)) {
          Roles.requireNotSwapped(status.readSource(source), status.readReplica(replica));
        }
        new DerivedFiles(source, replica, settings, tally).copyHint();
        if (settings.has(CopySettings.Option.MATERIALIZE)) {
          new DataFileCopier(table, replica, settings, status, tally)
              .materializer()
              .catchUp(replicaLog.list());
        }
        tally.reached(status.settled());
        AppendOnly.record(settings, replica);
        recordPoint(sighting, status.manifest().orElseThrow().tableId(), status.settled(), true);
        return true;
      }
      LogState head = settings.goal(table).requireReadable();
      LogInventory ours = status.readReplica(replica);
      LogInventory theirs = status.readSource(source);
      Comparison comparison = Comparison.of(ours, theirs);
      Optional<Fork> fork = judge(head, ours, theirs, comparison);
      AppendOnly.requireNoEdit(settings, source, replica, status, fork);
      if (!preview) {
        replica.requireWritable();
      }
      if (fork.isPresent()) {
        status = setAside(fork.get(), comparison, head, status);
      } else if (!ours.isReplica() && !preview) {
        setAsideLeftovers(status.replica());
      }
      if (advance(head, status, theirs)) {
        recordPoint(sighting, head.metadata().id(), status.source().latestVersion(), false);
      }
      return true;
    } catch (SourceMoved moved) {
      return false;
    } catch (TidelogException e) {
      // A snapshot of the source that was cleaned up while it was read.
      if (e.code() != ErrorCode.VERSION_UNAVAILABLE) {
        throw e;
      }
      return false;
    }
  }

  /** Refuses a copy that must not run, and returns the fork that this one has to set aside. */
  private Optional<Fork> judge(
      LogState head, LogInventory ours, LogInventory theirs, Comparison comparison) {
    boolean resyncs = settings.has(CopySettings.Option.RESYNC);
    if (ours.latest() < 0) {
      Roles.requireNotSwapped(theirs, ours);
      Roles.requireNoCatalog(ours);
      Roles.requireRoomForAReplica(source, ours, head.metadata().id());
      if (!resyncs && Roles.isTargetTheNewerPrimary(theirs, ours)) {
        throw Roles.promoted(replica);
      }
      return Optional.empty();
    }
    Optional<List<String>> ids = comparison.otherTable();
    if (ids.isPresent()) {
      throw Roles.otherTable(source, replica, ids.get());
    }
    Roles.requireNotSwapped(theirs, ours);
    Roles.requireNoCatalog(ours);
    Optional<Fork> fork = comparison.fork();
    if (fork.isPresent() && (!resyncs || fork.get().blamesTheSource())) {
      throw Roles.forked(source, replica, fork.get());
    }
    if (Roles.isTargetTheNewerPrimary(theirs, ours)) {
      if (!resyncs) {
        throw Roles.promoted(replica);
      }
      // That is how a drill ends, but it is also a fail-back with its arguments swapped.
      tally.warnings.add(
          Findings.warning(
              FindingCode.REPLICA_AHEAD,
              null,
              fork.map(Fork::version).orElse(-1L),
              replica + " was promoted more recently than its source, and becomes a replica again.",
              "If the two were swapped by mistake, its own versions are under _tidelog/forks."));
    }
    return fork;
  }

  /** A table that lost its newest commits may still have files that were derived from them. */
  private void setAsideLeftovers(LogListing log) {
    for (LogFile file : log.derivedFiles()) {
      if (DerivedFiles.lastVersion(file) > log.latestVersion()
          && !new SameBytes(file.path()).in(source, replica)) {
        replica
            .deleter()
            .setAside(file.path(), requireNonNull(tally.replaced))
            .ifPresent(tally.setAside::add);
      }
    }
  }

  /** Carries the new versions over, and tells whether those were all that the source has. */
  private boolean advance(LogState head, ReplicaStatus status, LogInventory theirs) {
    DerivedFiles derived = new DerivedFiles(source, replica, settings, tally);
    CopyPlan plan = CopyPlan.of(status, derived::reads);
    if (plan.lost() >= 0 || skipsACommitThatIsThere(plan)) {
      // The source's latest version loaded, so it is the listing that was overtaken.
      throw new SourceMoved();
    }
    ReplicaLog log = new ReplicaLog(source, replica, status, head.metadata().id(), settings, tally);
    boolean restores = settings.lastVersion() != CopySettings.LATEST;
    // The times of the versions up to a restore's may have been sealed after it.
    log.begin(
        table.timeline().afresh(restores ? table.log().latestSound() : head), theirs.lineage());
    AppendOnly.record(settings, replica);
    if (restores && !preview) {
      Restore.begin(head, replica);
    }
    theirs.manifest().ifPresent(own -> log.inheritHoles(own.holes()));
    DataFileCopier dataFiles = new DataFileCopier(table, replica, settings, status, tally);
    if (settings.has(CopySettings.Option.MATERIALIZE)) {
      dataFiles.materializer().catchUp(replicaLog.list());
    }
    Transfer transfer = new Transfer(table, settings, status, log, dataFiles, derived, tally);
    if (status.settled() >= 0) {
      derived.copy(status, new VersionRange(0, status.settled()));
    }
    plan.steps().forEach(transfer::run);
    log.dropOutdated();
    derived.copyHint();
    Optional<Finding> unseen = UnseenCommits.in(head, Severity.WARNING);
    unseen.ifPresent(tally.warnings::add);
    // Such a replica never counts as level, so that every copy looks and warns again.
    log.settle(status.source().latestVersion() - (unseen.isPresent() ? 1 : 0));
    log.acceptAmendments();
    tally.reached(status.source().latestVersion());
    return unseen.isEmpty();
  }

  private void recordPoint(Sighting sighting, String tableId, long version, boolean wasLevel) {
    if (preview || settings.lastVersion() != CopySettings.LATEST) {
      return;
    }
    Optional<RecoveryPoint> reached = sighting.reached(table, replica, tableId, version, wasLevel);
    if (reached.isPresent()
        && !(settings.has(CopySettings.Option.FOLLOWING) && isRenewedTooSoon(reached.get()))) {
      reached.get().write(replica);
      point = reached;
    }
  }

  private boolean isRenewedTooSoon(RecoveryPoint next) {
    return point
        .filter(
            last ->
                last.renewed(next.currentAt()).equals(next)
                    && Duration.between(last.currentAt(), next.currentAt())
                            .abs()
                            .compareTo(Glance.RENEW_EVERY)
                        < 0)
        .isPresent();
  }

  /** A listing beside a writer can miss a commit and show the next. */
  private boolean skipsACommitThatIsThere(CopyPlan plan) {
    return plan.steps().stream()
        .flatMap(step -> step instanceof CopyPlan.Jump jump ? jump.hole().stream() : Stream.empty())
        .anyMatch(hole -> sourceLog.has(hole.first()) && sourceLog.has(hole.first() - 1));
  }

  /** Moves a forked tail under {@code _tidelog}, and returns how the replica stands without it. */
  private ReplicaStatus setAside(
      Fork fork, Comparison comparison, LogState head, ReplicaStatus status) {
    String id = head.metadata().id();
    ForkedTail tail =
        new ForkedTail(
            head, replica, status.replica(), comparison, fork.version(), settings.work());
    SetAsideFolder folder = SetAsideFolder.forFork(replica.environment());
    ReplicaManifest manifest =
        status
            .manifest()
            .filter(own -> own.tableId().equals(id))
            .orElse(ReplicaManifest.blank(id))
            .upTo(tail.first() - 1)
            // What stays is known to be the source's, whatever the source cleans up from now on.
            .following(source.store().root().toString(), tail.first() - 1, tail.first() - 1)
            .settledAt(-1);
    if (!preview) {
      // Writers are shut out first.
      manifest.write(replica);
      if (replicaLog.list(fork.version(), Long.MAX_VALUE).latestVersion()
          > status.replica().latestVersion()) {
        throw new SourceMoved();
      }
      tail.moveTo(folder);
    }
    tail.paths().forEach(path -> tally.setAside.add(folder.placeOf(path)));
    return new ReplicaStatus(
        Optional.of(manifest),
        -1,
        status.source(),
        replicaLog.list(0, tail.first() - 1),
        status.commits(),
        status.amended());
  }
}
