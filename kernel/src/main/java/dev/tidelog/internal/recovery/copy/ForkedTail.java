package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.internal.recovery.audit.Comparison;
import dev.tidelog.internal.recovery.forks.ForkBase;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a forked replica gives up to follow its source: its log from the fork on, and the data files
 * that are its own. All of it is moved under {@code _tidelog/forks}, and none is lost.
 */
final class ForkedTail {
  private final TableRoot replica;
  private final long first;
  private final ForkBase base;

  /** In an order of deletion that keeps the rest of the log valid. */
  private final List<String> logFiles;

  private final List<String> dataFiles;

  /** Works out what belongs to the tail, and changes nothing. */
  ForkedTail(
      LogState source,
      TableRoot replica,
      LogListing log,
      Comparison comparison,
      long fork,
      FileWork work) {
    this.replica = replica;
    // A replica that cannot rebuild the version before the fork has nothing to fall back on.
    Optional<Reachability> shared = filesOf(replica, fork - 1);
    this.first = shared.isPresent() ? fork : 0;
    this.base =
        shared.isPresent()
            ? ForkBase.of(CommitLog.of(replica).states().at(fork - 1))
            : ForkBase.NONE;
    this.logFiles = logFilesFrom(log, first);
    Set<String> named = filesNamed(log, comparison);
    named.removeIf(
        path ->
            shared.filter(files -> files.contains(path)).isPresent() || replica.sizeOf(path) < 0);
    // A file is the source's only if that needs it, and holds the same bytes under its name.
    Reachability live = Reachability.of(source);
    List<SameBytes> twins = named.stream().filter(live::contains).map(SameBytes::new).toList();
    Iterator<Boolean> areSame = work.run(twins).iterator();
    twins.stream().filter(twin -> areSame.next()).forEach(twin -> named.remove(twin.path()));
    this.dataFiles = List.copyOf(named);
  }

  /** Returns the first version that leaves the log. */
  long first() {
    return first;
  }

  List<String> paths() {
    return Stream.concat(dataFiles.stream(), logFiles.stream()).toList();
  }

  /** Keeps everything before it deletes anything, so that a crash leaves one whole record. */
  void moveTo(SetAsideFolder folder) {
    Deleter deleter = replica.deleter();
    if (!paths().isEmpty()) {
      base.write(replica, folder);
    }
    paths().forEach(path -> deleter.keep(path, folder));
    if (CommitLog.of(replica).hint().read().orElse(-1) >= first) {
      CommitLog.of(replica).hint().delete();
    }
    logFiles.forEach(path -> deleter.setAside(path, folder));
    dataFiles.forEach(path -> deleter.setAside(path, folder));
  }

  private static Optional<Reachability> filesOf(TableRoot root, long version) {
    try {
      return version < 0
          ? Optional.empty()
          : Optional.of(Reachability.of(CommitLog.of(root).states().at(version)));
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static List<String> logFilesFrom(LogListing log, long first) {
    NavigableMap<Long, List<String>> byVersion = new TreeMap<>();
    for (LogFile file : log.derivedFiles()) {
      byVersion
          .computeIfAbsent(DerivedFiles.lastVersion(file), key -> new ArrayList<>())
          .add(file.path());
    }
    log.commits()
        .forEach(
            (at, commit) ->
                byVersion.computeIfAbsent(at, key -> new ArrayList<>()).add(commit.path()));
    return byVersion.tailMap(first, true).descendingMap().values().stream()
        .flatMap(List::stream)
        .toList();
  }

  /** The tail's commits may be cleaned up or damaged, so its checkpoints are asked too. */
  private Set<String> filesNamed(LogListing log, Comparison comparison) {
    Set<String> named = new LinkedHashSet<>();
    Consumer<Action> note =
        action ->
            NeededFile.broughtBy(action, replica.paths()).stream()
                .filter(file -> !file.isOutside() && !file.isUnsafe())
                .forEach(file -> named.add(file.path()));
    for (long version : log.commits().tailMap(first, true).keySet()) {
      if (!comparison.isSame(version)) {
        Findings.damageIn(
            () -> CommitLog.of(replica).actions(version).orElse(Stream.empty()).forEach(note));
      }
    }
    for (Checkpoint checkpoint : log.checkpoints()) {
      if (checkpoint.version() >= first && !comparison.isSame(checkpoint.version())) {
        try (CheckpointReader reader = new CheckpointReader(replica, checkpoint)) {
          Findings.damageIn(() -> reader.forEachFileAction(note::accept));
        }
      }
    }
    return named;
  }
}
