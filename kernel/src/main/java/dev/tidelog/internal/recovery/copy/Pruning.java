package dev.tidelog.internal.recovery.copy;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.pins.Claim;
import dev.tidelog.internal.pins.ClaimFile;
import dev.tidelog.internal.pins.Pins;
import dev.tidelog.internal.pins.ReplicaPins;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.PathSet;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.storage.Entry;
import dev.tidelog.work.TaskRunner;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes from a replica what its source has cleaned and vacuumed.
 *
 * <p>A data file goes only if the replica's log names it. A file that the source has merely lost is
 * what a replica is for, so whatever the latest version or a pin needs stays. Data files go before
 * the log that names them, so that a run that dies leaves none without a name.
 */
final class Pruning {
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private final TableRoot source;
  private final TableRoot replica;
  private final CommitLog replicaLog;
  private final boolean preview;
  private final Duration keepFor;
  private final DerivedFiles derived;
  private final CopyTally tally;
  private final @Nullable TaskRunner runner;
  private final LogListing ours;
  private final LogListing theirs;

  Pruning(TableRoot source, TableRoot replica, CopySettings settings, CopyTally tally) {
    this.source = source;
    this.replica = replica;
    this.replicaLog = CommitLog.of(replica);
    this.preview = settings.has(CopySettings.Option.PREVIEW);
    this.derived = new DerivedFiles(source, replica, settings, tally);
    this.tally = tally;
    this.runner = settings.work().runner();
    this.keepFor = settings.pruneAfter();
    this.ours = replicaLog.list();
    this.theirs = CommitLog.of(source).list();
  }

  void run() {
    if (ours.latestVersion() < 0) {
      return;
    }
    // A preview has not brought the replica up to date, so the source stands in for it.
    LogState latest = CommitLog.of(preview ? source : replica).states().latest();
    NavigableSet<Long> pinned = pinnedVersions(latest);
    Set<Long> heeded = Set.copyOf(pinned);
    List<VersionRange> held = ours.rebuildable();
    pinned.removeIf(version -> held.stream().noneMatch(range -> range.contains(version)));
    PruneWindow window = new PruneWindow(replica, latest.metadata().id(), keepFor);
    long start = firstToKeep(latest.version(), pinned);
    long first =
        window.dueLogStarts(start).stream()
            .filter(due -> due == start || startsHere(due))
            .findFirst()
            .orElse(0L);
    List<String> logFiles = expiredLog(first);
    List<Garbage> dataFiles = expiredData(latest, pinned, logFiles.isEmpty() ? 0 : first, window);

    // A source that is unmounted looks like one that has vacuumed everything.
    if (theirs.latestVersion() < 0 || !new TableLog(source).exists()) {
      throw LogErrors.notATable(source);
    }
    if (!preview && latest.replicaOf().isEmpty()) {
      throw Roles.promoted(replica);
    }
    if (preview || (dataFiles.isEmpty() && logFiles.isEmpty())) {
      delete(dataFiles, logFiles, first);
    } else {
      unlessPinnedMeanwhile(latest, heeded, () -> delete(dataFiles, logFiles, first));
    }
    if (!preview) {
      window.save(first);
    }
  }

  private NavigableSet<Long> pinnedVersions(LogState latest) {
    NavigableSet<Long> pinned = new TreeSet<>(Pins.declaredBy(latest).values());
    pinned.addAll(ReplicaPins.in(replica, latest.metadata().id()).values());
    return pinned;
  }

  /** A pin can be set on the replica at any moment. Then the next run plans again. */
  private void unlessPinnedMeanwhile(LogState latest, Set<Long> heeded, Runnable deleting) {
    Claim claim =
        new Claim(
            Claim.Kind.VACUUM,
            latest.metadata().id(),
            latest.version(),
            List.copyOf(new TreeSet<>(heeded)));
    ClaimFile intent = ClaimFile.publish(replica, claim);
    try {
      if (heeded.containsAll(intent.heldVersions()) && heeded.containsAll(pinnedVersions(latest))) {
        deleting.run();
      }
    } finally {
      intent.withdraw();
    }
  }

  private void delete(List<Garbage> dataFiles, List<String> logFiles, long first) {
    dataFiles.forEach(file -> delete(file.path(), file.reason()));
    if (!preview) {
      // A partition's folder spells its value, which an erasure may have taken.
      replica.deleter().removeEmptiedFolders(dataFiles.stream().map(Garbage::path).toList());
    }
    if (!preview && replicaLog.hint().read().orElse(first) < first) {
      replicaLog.hint().delete();
    }
    logFiles.forEach(path -> delete(path, Deleter.Reason.EXPIRED_LOG));
    if (first > 0) {
      unusedSidecars(first).forEach(path -> delete(path, Deleter.Reason.EXPIRED_LOG));
    }
  }

  /** Returns the version at which the source's log starts, if ours can start there too, or 0. */
  private long firstToKeep(long latest, NavigableSet<Long> pinned) {
    long first = theirs.start().orElse(0L);
    // Other engines do not know pins, so the source's log may start after one. A commit before the
    // start shows a cleanup that is not finished, or a log that is damaged.
    if (first == 0
        || first > latest
        || pinned.lower(first) != null
        || theirs.commits().lowerKey(first) != null) {
      return 0;
    }
    boolean isCopied =
        !ours.commits().headMap(first).isEmpty()
            && theirs.checkpoints().stream()
                .anyMatch(
                    start ->
                        start.version() == first && derived.reads(start) && derived.copy(start));
    return (preview && isCopied) || startsHere(first) ? first : 0;
  }

  private boolean startsHere(long version) {
    return replicaLog.list(version, version).checkpoints().stream().anyMatch(this::readsHere);
  }

  private boolean readsHere(Checkpoint checkpoint) {
    try (CheckpointReader reader = new CheckpointReader(replica, checkpoint)) {
      return Findings.damageIn(reader::actionCount).isEmpty();
    }
  }

  /** Oldest first, and a version's commit after what was derived from it, as a cleanup does. */
  private List<String> expiredLog(long first) {
    Set<String> atSource =
        theirs.derivedFiles().stream().map(LogFile::path).collect(Collectors.toSet());
    return Stream.concat(
            ours.derivedFiles().stream(),
            ours.commits().values().stream()
                .flatMap(commit -> replicaLog.identify(commit).stream()))
        .filter(file -> file.version() < first && !atSource.contains(file.path()))
        .sorted(Comparator.comparingLong(LogFile::version))
        .map(LogFile::path)
        .toList();
  }

  /**
   * Returns the files that the source no longer has. Those that only the log before {@code first}
   * names go too, even if the source has yet to vacuum them: no later run would know them.
   */
  private List<Garbage> expiredData(
      LogState latest, NavigableSet<Long> pinned, long first, PruneWindow window) {
    PathSet named = new PathSet();
    boolean knowsWhatStays = first > 0 && visitLog(first, named::add);
    Predicate<String> staysNamed = path -> !knowsWhatStays || named.contains(path);
    Reachability needed =
        Reachability.of(
            replica,
            paths -> {
              Reachability.visitVersion(latest, paths);
              if (MaterializedFiles.of(replica).isOn()) {
                // Only the log tells that the source is done with a file outside its folder.
                visitLog(
                    first, path -> Optional.of(path).filter(LogPaths::isOutside).ifPresent(paths));
              }
              pinned.forEach(
                  version -> Reachability.visitVersion(replicaLog.states().at(version), paths));
              Reachability.visitFolder(
                  source, runner, path -> Optional.of(path).filter(staysNamed).ifPresent(paths));
            });
    List<Garbage> files =
        needed.garbage(
            latest,
            paths ->
                visitLog(
                    0,
                    paths.andThen(
                        path ->
                            Optional.of(path)
                                .filter(LogPaths::isOutside)
                                .map(MaterializedFiles::placeOf)
                                .ifPresent(paths))),
            this::isAbandoned,
            runner);
    // The listing shows no link, and may have missed a file.
    files.removeIf(file -> staysNamed.test(file.path()) && source.stat(file.path()).isPresent());
    files.removeIf(
        file ->
            file.reason() == Deleter.Reason.EXPIRED_DATA
                && staysNamed.test(file.path())
                && !window.isDue(file.path()));
    return files;
  }

  /** Visits the files that the replica's log names from a version on. Tells if that was all. */
  private boolean visitLog(long first, Consumer<String> paths) {
    LogListing log = replicaLog.list(first, Long.MAX_VALUE);
    boolean isWhole = log.rebuildable().size() == 1 && log.start().isPresent();
    for (long version : log.commits().keySet()) {
      isWhole &=
          Findings.damageIn(() -> Reachability.visitCommit(replica, version, paths)).isEmpty();
    }
    for (Checkpoint checkpoint : log.checkpoints()) {
      // Any other checkpoint only repeats the commits before it.
      if (!isWhole
          || !log.commits().containsKey(checkpoint.version())
          || !log.commits().containsKey(checkpoint.version() - 1)) {
        isWhole &=
            Findings.damageIn(() -> Reachability.visitCheckpoint(replica, checkpoint, paths))
                .isEmpty();
      }
    }
    return isWhole;
  }

  private Set<String> unusedSidecars(long first) {
    Set<String> unused = new LinkedHashSet<>();
    replica.list(Sidecar.FOLDER).stream()
        .filter(
            file ->
                file.kind() == Entry.Kind.FILE
                    && !file.name().startsWith(".")
                    && source.stat(file.path()).isEmpty())
        .forEach(file -> unused.add(file.path()));
    for (Checkpoint checkpoint : ours.checkpoints()) {
      if (checkpoint.version() >= first && !unused.isEmpty()) {
        try (CheckpointReader reader = new CheckpointReader(replica, checkpoint)) {
          if (Findings.damageIn(
                  () -> reader.sidecars().forEach(sidecar -> unused.remove(sidecar.plainPath())))
              .isPresent()) {
            return Set.of();
          }
        }
      }
    }
    return unused;
  }

  /** A copy that was killed leaves the file that it was writing under a temporary name. */
  private boolean isAbandoned(Entry file) {
    return Reachability.isTemporary(file)
        && file.modified().plus(ABANDONED_AFTER).isBefore(replica.environment().clock().instant());
  }

  private void delete(String path, Deleter.Reason reason) {
    if (preview || replica.deleter().delete(path, reason)) {
      tally.pruned.add(path);
    }
  }
}
