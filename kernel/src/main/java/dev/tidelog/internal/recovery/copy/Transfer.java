package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitFile;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.FindingCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Carries out a plan: the files of a batch of commits side by side, then those commits in order.
 */
final class Transfer {
  private static final int MAX_WAITING_COMMITS = 500;
  private static final Duration SETTLE_EVERY = Duration.ofSeconds(30);

  private final TableContext table;
  private final CopySettings settings;
  private final TableRoot source;
  private final CommitLog sourceLog;
  private final ReplicaStatus status;
  private final ReplicaLog log;
  private final DataFileCopier dataFiles;
  private final DerivedFiles derived;
  private final CopyTally tally;
  private final Deque<CommitFacts> waiting = new ArrayDeque<>();
  private Instant lastSettled;

  Transfer(
      TableContext table,
      CopySettings settings,
      ReplicaStatus status,
      ReplicaLog log,
      DataFileCopier dataFiles,
      DerivedFiles derived,
      CopyTally tally) {
    this.table = table;
    this.settings = settings;
    this.source = table.root();
    this.sourceLog = CommitLog.of(source);
    this.status = status;
    this.log = log;
    this.dataFiles = dataFiles;
    this.derived = derived;
    this.tally = tally;
    this.lastSettled = source.environment().clock().instant();
  }

  void run(CopyPlan.Step step) {
    if (step instanceof CopyPlan.Jump jump) {
      jump(jump);
      return;
    }
    try {
      commits(((CopyPlan.Commits) step).versions());
    } catch (SourceDamaged damage) {
      // Files are sent in the order of their versions, so all before this one are in place.
      // The copy must not stop at one that lacks a file, which would leave the replica unreadable.
      long stop =
          waiting.stream()
              .mapToLong(CommitFacts::version)
              .filter(dataFiles::lacksFilesOf)
              .min()
              .orElse(Long.MAX_VALUE);
      waiting.removeIf(commit -> commit.version() >= Math.min(stop, damage.version()));
      publishWaiting();
      throw damage;
    }
  }

  private void commits(VersionRange versions) {
    try (ReadAhead<Optional<CommitFile>> files =
        fetch(LongStream.rangeClosed(versions.first(), versions.last()).iterator())) {
      commits(versions, files);
    }
  }

  private ReadAhead<Optional<CommitFile>> fetch(Iterator<Long> versions) {
    return source.requestEach(versions, 1, version -> CommitFile.fetch(sourceLog, version));
  }

  private void commits(VersionRange versions, Iterator<Optional<CommitFile>> files) {
    Optional<CommitFacts> previous = Optional.empty();
    for (long version = versions.first(); version <= versions.last(); version++) {
      CommitFile file = files.next().orElseThrow(SourceMoved::new);
      CommitFacts commit = CommitFacts.of(file.mark()).orElseThrow(SourceMoved::new);
      requireNoStray(commit, previous);
      boolean[] sent = {false};
      Optional<TidelogException> damage =
          Findings.damageIn(
              () ->
                  file.actions()
                      .orElseThrow(SourceMoved::new)
                      .forEach(action -> sent[0] |= ship(action, commit.version())));
      if (damage.isPresent()) {
        throw stopAt(version, damage.get());
      }
      waiting.add(commit);
      if (sent[0] || waiting.size() >= MAX_WAITING_COMMITS || version == versions.last()) {
        dataFiles.send();
        publishWaiting();
      }
      previous = Optional.of(commit);
    }
  }

  /** The commits before a torn one are still worth having. */
  private RuntimeException stopAt(long version, TidelogException damage) {
    if (damage instanceof SourceDamaged) {
      return damage;
    }
    dataFiles.send();
    publishWaiting();
    return !sourceLog.has(version) ? new SourceMoved() : damage;
  }

  /** A writer that stalled past a cleanup can leave a file under a version that is long gone. */
  private void requireNoStray(CommitFacts commit, Optional<CommitFacts> previous) {
    long before = commit.version() - 1;
    boolean proven =
        previous.filter(seen -> seen.sha256().equals(commit.previousHash())).isPresent();
    if (!proven && status.commits().containsKey(before) && !sourceLog.has(before)) {
      throw new SourceMoved();
    }
  }

  private void publishWaiting() {
    if (waiting.isEmpty()) {
      return;
    }
    // Both fail if a table is no longer the one that the plan was made for.
    settings.goal(table);
    log.requireStillAReplica();
    VersionRange versions =
        new VersionRange(waiting.getFirst().version(), waiting.getLast().version());
    // They are read again, since the source may have withdrawn one while its files were copied.
    try (ReadAhead<Optional<CommitFile>> files =
        fetch(waiting.stream().map(CommitFacts::version).toList().iterator())) {
      while (!waiting.isEmpty()) {
        CommitFacts commit = waiting.remove();
        Optional<CommitFile> file = files.next();
        log.publish(commit, () -> file.flatMap(CommitFile::open));
        tally.reached(commit.version());
      }
    }
    derived.copy(status, versions);
    Instant now = source.environment().clock().instant();
    if (status.amended().isEmpty() && now.isAfter(lastSettled.plus(SETTLE_EVERY))) {
      log.settle(versions.last());
      lastSettled = now;
    }
  }

  private void jump(CopyPlan.Jump jump) {
    Checkpoint checkpoint = jump.checkpoint();
    long version = checkpoint.version();
    shipSnapshot(checkpoint);
    List<CommitFacts> commits = new ArrayList<>();
    for (long at : Stream.concat(Stream.of(version), jump.preceding().stream()).toList()) {
      if (status.commits().containsKey(at)) {
        commits.add(CommitFacts.read(source, at).orElseThrow(SourceMoved::new));
        actions(at).forEach(action -> shipChanges(action, at));
      }
    }
    dataFiles.send();
    settings.goal(table);
    log.requireStillAReplica();
    jump.hole().ifPresent(this::recordHole);
    // The checkpoint goes first, since its commit alone would stand beyond a gap.
    if (!derived.copy(checkpoint)) {
      throw new SourceMoved();
    }
    commits.forEach(log::publish);
    tally.reached(version);
    derived.copy(status, new VersionRange(version - jump.preceding().size(), version));
  }

  private void shipSnapshot(Checkpoint checkpoint) {
    try (CheckpointReader reader = new CheckpointReader(source, checkpoint)) {
      reader.forEachFileAction(action -> ship(action, checkpoint.version()));
    } catch (TidelogException e) {
      if (LogErrors.isDamage(e) && source.stat(checkpoint.path()).isEmpty()) {
        throw new SourceMoved();
      }
      throw e;
    }
  }

  private void recordHole(VersionRange hole) {
    log.recordHole(hole);
    tally.warnings.add(
        Findings.warning(
            FindingCode.HISTORY_HOLE,
            null,
            hole.first(),
            "The source no longer has version "
                + hole
                + ", so the replica's history has a hole there.",
            "Copy more often than the source's delta.logRetentionDuration."));
  }

  private Stream<Action> actions(long version) {
    return sourceLog.actions(version).orElseThrow(SourceMoved::new);
  }

  private boolean ship(Action action, long version) {
    if (action instanceof Protocol protocol) {
      // An unknown reader feature may depend on files that we would leave behind.
      protocol.requireReadable(source.toString());
    }
    dataFiles.materializer().add(action, version);
    boolean sent = false;
    for (NeededFile file : NeededFile.broughtBy(action, source.paths())) {
      sent |= dataFiles.add(file, version);
    }
    return sent;
  }

  /**
   * The change feed of a commit also reads what it removed, which no earlier commit brought here.
   */
  private void shipChanges(Action action, long version) {
    if (action instanceof RemoveFile remove && remove.dataChange()) {
      NeededFile.namedBy(remove, source.paths()).forEach(file -> dataFiles.add(file, version));
    } else {
      ship(action, version);
    }
  }
}
