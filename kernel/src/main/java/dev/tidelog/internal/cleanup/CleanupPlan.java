package dev.tidelog.internal.cleanup;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.expiry.LogFolder;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.PathSet;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a log cleanup deletes.
 *
 * @param base the checkpoint with which the log then starts, which has {@code baseActions} actions
 * @param expired older files in order of name, which the commit path relies on; protected
 *     checkpoints come last
 * @param leftovers sidecars that nothing refers to, and abandoned temporary files
 */
record CleanupPlan(
    Checkpoint base, long baseActions, List<Garbage> expired, List<Garbage> leftovers) {
  /** A younger sidecar or temporary file may belong to a checkpoint or a commit in the making. */
  private static final Duration IN_FLIGHT = Duration.ofDays(1);

  /** Returns the plan that keeps a version, or empty if no sound checkpoint is at or before it. */
  static Optional<CleanupPlan> keeping(LogState head, LogFolder folder, long version, Instant now) {
    TableRoot root = head.root();
    for (long candidate : folder.checkpoints().headSet(version, true).descendingSet()) {
      // Only the commit holds the version's time.
      if (!folder.hasCommit(candidate)) {
        continue;
      }
      for (Checkpoint checkpoint : CommitLog.of(root).list(candidate, candidate).checkpoints()) {
        Optional<Long> actions = ifSound(root, checkpoint, CheckpointReader::actionCount);
        if (actions.isPresent()) {
          CheckpointProtection protection = new CheckpointProtection(head, candidate);
          return Optional.of(
                  new CleanupPlan(
                      checkpoint,
                      actions.get(),
                      expired(root, folder, candidate, protection),
                      leftovers(
                          root, folder, protection.oldestKeptCheckpoint(), now.minus(IN_FLIGHT))))
              .filter(plan -> protection.allowsCleanup(folder.commits()));
        }
      }
    }
    return Optional.empty();
  }

  List<Garbage> files() {
    return Stream.concat(expired.stream(), leftovers.stream()).toList();
  }

  static List<Garbage> expired(
      TableRoot root, LogFolder folder, long base, CheckpointProtection protection) {
    List<Garbage> files = new ArrayList<>();
    List<Garbage> protectedFiles = new ArrayList<>();
    CommitLog.of(root)
        .forEachFile(
            0,
            file -> {
              // A compaction that starts at the checkpoint can never be used after it.
              if (file.version() < base
                  || (file.version() == base && file.kind() == LogFile.Kind.COMPACTION)) {
                (protection.covers(file) ? protectedFiles : files)
                    .add(
                        folder
                            .companions()
                            .attachTo(Garbage.of(file.entry(), Deleter.Reason.EXPIRED_LOG)));
              }
              return file.version() <= base;
            });
    if (protection.isOutlived()) {
      files.addAll(protectedFiles);
    }
    return files;
  }

  static List<Garbage> leftovers(TableRoot root, LogFolder folder, long base, Instant abandoned) {
    Predicate<Entry> isOld =
        entry -> entry.kind() == Entry.Kind.FILE && !entry.modified().isAfter(abandoned);
    List<Entry> files = new ArrayList<>(folder.temporaries().stream().filter(isOld).toList());
    List<Entry> sidecars = new ArrayList<>();
    for (Entry entry : root.list(Sidecar.FOLDER)) {
      if (!folder.companions().note(entry) && isOld.test(entry)) {
        if (LogFolder.isTemporary(entry)) {
          files.add(entry);
        } else if (entry.name().endsWith(".parquet")) {
          sidecars.add(entry);
        }
      }
    }
    if (!sidecars.isEmpty()) {
      sidecarsInUse(root, base)
          .ifPresent(
              used ->
                  sidecars.stream()
                      .filter(entry -> !used.contains(entry.path()))
                      .forEach(files::add));
    }
    return files.stream()
        .map(file -> Garbage.of(file, Deleter.Reason.EXPIRED_LOG))
        .map(folder.companions()::attachTo)
        .toList();
  }

  /** Returns empty if a damaged checkpoint, which may yet be repaired, could refer to any. */
  private static Optional<PathSet> sidecarsInUse(TableRoot root, long base) {
    PathSet used = new PathSet();
    for (Checkpoint checkpoint : CommitLog.of(root).list(base, Long.MAX_VALUE).checkpoints()) {
      Optional<List<Sidecar>> sidecars = ifSound(root, checkpoint, CheckpointReader::sidecars);
      if (sidecars.isEmpty()) {
        return Optional.empty();
      }
      sidecars.get().forEach(sidecar -> used.add(sidecar.plainPath()));
    }
    return Optional.of(used);
  }

  private static <T> Optional<T> ifSound(
      TableRoot root, Checkpoint checkpoint, Function<CheckpointReader, T> reading) {
    try (CheckpointReader reader = new CheckpointReader(root, checkpoint)) {
      return Optional.of(reading.apply(reader));
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      Warnings.warn(
          "Cleanup keeps what a damaged checkpoint would replace or may need. " + e.getMessage());
      return Optional.empty();
    }
  }
}
