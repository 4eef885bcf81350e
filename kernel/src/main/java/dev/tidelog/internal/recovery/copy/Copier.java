package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.commit.TableContext;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CheckpointHint;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.internal.recovery.Attic;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.recovery.CopyReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Brings a replica up to the version that its source has now. It only ever reads the source. */
public final class Copier {
  private static final int MAX_ROUNDS = 20;

  private final TableContext table;
  private final TableRoot source;
  private final TableRoot replica;
  private final CopySettings settings;
  private final boolean preview;
  private final CopyTally tally;

  private Copier(TableContext table, TableRoot replica, CopySettings settings) {
    this.table = table;
    this.source = table.root();
    this.replica = replica;
    this.settings = settings;
    this.preview = settings.has(CopySettings.Option.PREVIEW);
    this.tally = new CopyTally(settings.progress());
  }

  public static CopyReport copy(TableContext source, TableRoot replica, CopySettings settings) {
    TableFolders.requireApart(source.root(), replica);
    Copier copier = new Copier(source, replica, settings);
    for (int round = 1; round <= MAX_ROUNDS; round++) {
      if (copier.round()) {
        if (settings.has(CopySettings.Option.PRUNE)) {
          new Pruning(source.root(), replica, settings, copier.tally).run();
        }
        return copier.tally.report();
      }
    }
    throw new TidelogException(
        ErrorCode.VERSION_UNAVAILABLE,
        "The log of "
            + source.root()
            + " is cleaned up faster than it can be copied. Raise its delta.logRetentionDuration or pin a version, then copy again. If nothing is cleaning it up, its checkpoint is damaged: run 'tidelog check' on it.");
  }

  /** Makes one plan and carries it out. Returns false if another is needed. */
  private boolean round() {
    try {
      Standing standing = Standing.of(source, replica, settings);
      tally.aimAt(standing.source().latestVersion());
      if (standing.isLevel()) {
        new DerivedFiles(source, replica, settings, tally).copyHint();
        tally.reached(standing.settled());
        return true;
      }
      LogState head = table.log().latest().requireReadable();
      Optional<Fork> fork = Fork.find(source, head, replica, standing);
      if (fork.isPresent() && !settings.has(CopySettings.Option.RESYNC)) {
        throw fork.get().refusal(source, replica);
      }
      Roles.requireRightWayRound(source, replica, standing, settings);
      if (!preview) {
        replica.requireWritable();
      }
      advance(head, fork.isPresent() ? setAside(fork.get(), head, standing) : standing);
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

  private void advance(LogState head, Standing standing) {
    DerivedFiles derived = new DerivedFiles(source, replica, settings, tally);
    CopyPlan plan = CopyPlan.of(standing, derived::reads);
    if (plan.lost() >= 0 || skipsACommitThatIsThere(plan)) {
      // The source's latest version loaded, so it is the listing that was overtaken.
      throw new SourceMoved();
    }
    ReplicaLog log =
        new ReplicaLog(source, replica, standing, head.metadata().id(), settings, tally);
    log.begin(table.timeline().afresh(head));
    Transfer transfer =
        new Transfer(
            table,
            standing,
            log,
            new Shipment(table, replica, settings, mode(standing), tally),
            derived,
            tally);
    if (standing.settled() >= 0) {
      derived.copy(standing, new VersionRange(0, standing.settled()));
    }
    plan.steps().forEach(transfer::run);
    log.dropOutdated();
    derived.copyHint();
    log.settle(standing.source().latestVersion());
    log.acceptAmendments();
    tally.reached(standing.source().latestVersion());
  }

  /** A listing beside a writer can miss a commit and show the next. */
  private boolean skipsACommitThatIsThere(CopyPlan plan) {
    return plan.steps().stream()
        .flatMap(step -> step instanceof CopyPlan.Jump jump ? jump.hole().stream() : Stream.empty())
        .anyMatch(
            hole ->
                source.stat(LogFile.commitPath(hole.first())).isPresent()
                    && source.stat(LogFile.commitPath(hole.first() - 1)).isPresent());
  }

  private FileCopy.Mode mode(Standing standing) {
    if (preview) {
      return FileCopy.Mode.PREVIEW;
    }
    boolean ours = standing.manifest().map(ReplicaManifest::source).isPresent();
    return ours ? FileCopy.Mode.UNLESS_SAME_SIZE : FileCopy.Mode.UNLESS_SAME_CHECKSUM;
  }

  /** Moves a forked tail under {@code _tidelog}, and returns how the replica stands without it. */
  private Standing setAside(Fork fork, LogState head, Standing standing) {
    Attic attic = new Attic(replica, Attic.FORKS);
    List<String> tail = fork.tail(standing.replica());
    List<String> kept = new ArrayList<>(fork.ownFiles(source, replica, standing.replica()));
    kept.addAll(tail);
    kept.forEach(path -> tally.setAside.add(attic.placeOf(path)));
    String id = head.metadata().id();
    ReplicaManifest manifest =
        standing
            .manifest()
            .filter(own -> own.tableId().equals(id))
            .orElse(ReplicaManifest.blank(id))
            .upTo(fork.version() - 1)
            .following(source.store().root().toString(), -1)
            .settledAt(-1);
    if (!preview) {
      // Writers are shut out first, and everything is kept before anything is deleted.
      manifest.write(replica);
      if (LogListing.of(replica, fork.version(), Long.MAX_VALUE).latestVersion()
          > standing.replica().latestVersion()) {
        tally.setAside.clear();
        throw new SourceMoved();
      }
      kept.forEach(attic::keep);
      if (CheckpointHint.read(replica).orElse(-1) >= fork.version()
          || tail.contains(LogFile.commitPath(0))) {
        replica.delete(CheckpointHint.PATH);
      }
      tail.forEach(replica::delete);
    }
    LogListing rest =
        preview ? LogListing.of(replica, 0, fork.version() - 1) : LogListing.whole(replica);
    return new Standing(
        Optional.of(manifest), -1, standing.source(), rest, standing.commits(), standing.amended());
  }
}
