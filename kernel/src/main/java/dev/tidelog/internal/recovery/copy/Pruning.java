package dev.tidelog.internal.recovery.copy;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.housekeeping.Pins;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointHint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.StateLoader;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Deletes from a replica what its source has cleaned and vacuumed. A file that the source has
 * merely lost is what a replica is for, so whatever the replica's latest version or a pin needs
 * stays.
 */
final class Pruning {
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
  private static final int MAX_DEPTH = 64;

  private final TableRoot source;
  private final TableRoot replica;
  private final boolean preview;
  private final CopySettings settings;
  private final CopyTally tally;

  Pruning(TableRoot source, TableRoot replica, CopySettings settings, CopyTally tally) {
    this.source = source;
    this.replica = replica;
    this.settings = settings;
    this.preview = settings.has(CopySettings.Option.PREVIEW);
    this.tally = tally;
  }

  void run() {
    LogListing ours = LogListing.whole(replica);
    if (ours.latestVersion() < 0) {
      return;
    }
    // A preview has not brought the replica up to date, so the source stands in for it.
    LogState latest = new StateLoader(preview ? source : replica).latest();
    NavigableSet<Long> pinned = new TreeSet<>(Pins.in(latest).values());
    List<VersionRange> held = ours.rebuildable();
    pinned.removeIf(version -> held.stream().noneMatch(range -> range.contains(version)));
    List<PathSet> needed = new ArrayList<>(List.of(PathSet.liveIn(latest)));
    pinned.forEach(version -> needed.add(PathSet.liveIn(new StateLoader(replica).at(version))));
    PathSet removed;
    try (Stream<FileAction> actions =
        latest.fileActions(new FileProjection(false, true, values -> true))) {
      removed =
          new PathSet(
              actions
                  .filter(RemoveFile.class::isInstance)
                  .map(action -> latest.root().paths().plain(action.path())));
    }
    pruneLog(ours, latest.version(), pinned);
    pruneFolder(
        "",
        0,
        path ->
            (isTableFile(path) || removed.contains(path))
                && needed.stream().noneMatch(files -> files.contains(path)));
  }

  private void pruneLog(LogListing ours, long latest, NavigableSet<Long> pinned) {
    LogListing theirs = LogListing.whole(source);
    List<VersionRange> kept = theirs.rebuildable();
    long first = kept.isEmpty() ? 0 : kept.get(0).first();
    // Other engines do not know pins, so the source's log may start after one.
    if (pinned.lower(first) != null) {
      return;
    }
    DerivedFiles derived = new DerivedFiles(source, replica, settings, tally);
    boolean anchored =
        first > 0
            && first <= latest
            && !ours.commits().headMap(first).isEmpty()
            && theirs.checkpoints().stream()
                .anyMatch(
                    start ->
                        start.version() == first
                            && derived.reads(start)
                            && derived.copy(start)
                            && readsHere(first));
    if (!anchored
        && ours.checkpoints().stream()
            .noneMatch(start -> start.version() == first && readsHere(first))) {
      return;
    }
    Set<String> atSource = new HashSet<>();
    theirs.commits().headMap(first).values().forEach(commit -> atSource.add(commit.path()));
    theirs.derivedFiles().forEach(file -> atSource.add(file.path()));
    // Oldest first, and a version's commit after what was derived from it, as a cleanup does.
    NavigableMap<Long, List<String>> old = new TreeMap<>();
    ours.derivedFiles()
        .forEach(
            file -> old.computeIfAbsent(file.version(), key -> new ArrayList<>()).add(file.path()));
    ours.commits()
        .forEach(
            (version, commit) ->
                old.computeIfAbsent(version, key -> new ArrayList<>()).add(commit.path()));
    if (!preview && CheckpointHint.read(replica).orElse(first) < first) {
      replica.delete(CheckpointHint.PATH);
    }
    old.headMap(first).values().stream()
        .flatMap(List::stream)
        .filter(path -> !atSource.contains(path))
        .forEach(this::delete);
    pruneSidecars(ours, first);
  }

  private boolean readsHere(long version) {
    return preview
        || LogListing.of(replica, version, version).checkpoints().stream()
            .anyMatch(
                checkpoint -> {
                  try (CheckpointReader reader = new CheckpointReader(replica, checkpoint)) {
                    return Findings.damageIn(reader::actionCount).isEmpty();
                  }
                });
  }

  private void pruneSidecars(LogListing ours, long first) {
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
            return;
          }
        }
      }
    }
    unused.forEach(this::delete);
  }

  /** Links are neither followed nor deleted, and a table inside this one is left alone. */
  private void pruneFolder(String folder, int depth, Predicate<String> expendable) {
    List<Entry> entries = replica.list(folder);
    if (depth > MAX_DEPTH
        || (depth > 0 && entries.stream().anyMatch(entry -> entry.name().equals(LogFile.FOLDER)))) {
      return;
    }
    Set<String> atSource = new HashSet<>();
    source.list(folder).forEach(entry -> atSource.add(entry.path()));
    for (Entry entry : entries) {
      if (entry.kind() == Entry.Kind.FOLDER && !isHidden(entry.name())) {
        pruneFolder(entry.path(), depth + 1, expendable);
      } else if (entry.kind() == Entry.Kind.FILE
          && (isAbandoned(entry)
              || (!isHidden(entry.name())
                  && !atSource.contains(entry.path())
                  && expendable.test(entry.path())))
          && source.stat(entry.path()).isEmpty()) {
        delete(entry.path());
      }
    }
  }

  /** A copy that was killed leaves the file that it was writing under a temporary name. */
  private boolean isAbandoned(Entry file) {
    return file.name().startsWith(".tidelog-")
        && file.name().endsWith(".tmp")
        && file.modified().plus(ABANDONED_AFTER).isBefore(replica.environment().clock().instant());
  }

  private static boolean isHidden(String name) {
    return (name.startsWith(".") || name.startsWith("_"))
        && !name.contains("=")
        && !name.equals("_change_data");
  }

  private static boolean isTableFile(String path) {
    return path.endsWith(".parquet")
        || (path.endsWith(".bin") && path.contains("deletion_vector_"));
  }

  private void delete(String path) {
    if (preview || replica.delete(path)) {
      tally.pruned.add(path);
    }
  }
}
