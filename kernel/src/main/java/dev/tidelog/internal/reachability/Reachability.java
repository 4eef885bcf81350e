package dev.tidelog.internal.reachability;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.storage.Entry;
import dev.tidelog.work.TaskRunner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that some versions of a table need, however the log spells them. */
public final class Reachability {
  /** A part of a log, which can be asked any number of times for the files that it names. */
  @FunctionalInterface
  public interface References {
    /** Visits the files' plain paths, some of them more than once. */
    void forEach(Consumer<String> paths);
  }

  private final TableRoot root;
  private final References needed;
  private final PathSet inside = new PathSet();
  private final PathSet outsideNames = new PathSet();
  private boolean reachesOutside;

  private Reachability(TableRoot root, References needed) {
    this.root = root;
    this.needed = needed;
    needed.forEach(this::add);
  }

  public static Reachability of(TableRoot root, References needed) {
    return new Reachability(root, needed);
  }

  /** Returns the files that one version reads. */
  public static Reachability of(LogState version) {
    return of(version.root(), paths -> visitVersion(version, paths));
  }

  /** Visits the data and deletion vector files that a version reads. */
  public static void visitVersion(LogState version, Consumer<String> paths) {
    try (Stream<AddFile> files = version.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      files.forEach(file -> visitAction(version.root(), file, paths));
    }
  }

  /** Visits the files that a commit adds or removes, and tells whether the commit is there. */
  public static boolean visitCommit(TableRoot root, long version, Consumer<String> paths) {
    Optional<Stream<Action>> commit = CommitLog.of(root).actions(version);
    if (commit.isPresent()) {
      try (Stream<Action> actions = commit.get()) {
        actions.forEach(action -> visitAction(root, action, paths));
      }
    }
    return commit.isPresent();
  }

  /** Visits the files that a checkpoint holds as live or as tombstones. */
  public static void visitCheckpoint(
      TableRoot root, Checkpoint checkpoint, Consumer<String> paths) {
    try (CheckpointReader reader = new CheckpointReader(root, checkpoint)) {
      reader.forEachFileAction(action -> visitAction(root, action, paths));
    }
  }

  /**
   * Visits the files that the commits and checkpoints of some versions name, passing over what is
   * damaged.
   */
  public static void visitLog(TableRoot root, long first, long last, Consumer<String> paths) {
    if (last < first) {
      return;
    }
    LogListing log = CommitLog.of(root).list(first, last);
    boolean isWhole = true;
    for (long version : log.commits().keySet()) {
      isWhole &= unlessDamaged(() -> visitCommit(root, version, paths));
    }
    for (Checkpoint checkpoint : log.checkpoints()) {
      // Any other checkpoint only repeats the commits before it.
      if (!isWhole
          || !log.commits().containsKey(checkpoint.version())
          || !log.commits().containsKey(checkpoint.version() - 1)) {
        isWhole &= unlessDamaged(() -> visitCheckpoint(root, checkpoint, paths));
      }
    }
  }

  private static boolean unlessDamaged(Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      return false;
    }
  }

  /** Visits the files that lie in a table's folder, whether or not its log names them. */
  public static void visitFolder(
      TableRoot root, @Nullable TaskRunner runner, Consumer<String> paths) {
    new TableWalk(root, anyColumn -> true, anyFile -> true)
        .run(runner, folder -> folder.files.forEach(file -> paths.accept(file.path())));
  }

  /** Returns the paths of the other tables that lie in a table's folder, but not those in them. */
  public static List<String> tablesInside(TableRoot root, @Nullable TaskRunner runner) {
    List<String> tables = new ArrayList<>();
    new TableWalk(root, anyColumn -> true, anyFile -> false)
        .run(
            runner,
            folder -> {
              if (folder.isTable) {
                tables.add(folder.path);
              }
            });
    return tables;
  }

  public static void visitAction(TableRoot root, Action action, Consumer<String> paths) {
    NeededFile.namedBy(action, root.paths()).forEach(file -> paths.accept(file.path()));
  }

  /** Tells whether a store of ours was writing a file when its process died, or still is. */
  public static boolean isTemporary(Entry file) {
    return file.name().startsWith(".tidelog-") && file.name().endsWith(".tmp");
  }

  /** Tells whether a file in the table may be needed. It errs only towards yes. */
  public boolean contains(String path) {
    return inside.contains(path) || (reachesOutside && outsideNames.contains(name(path)));
  }

  /** Adds the files of a later commit, and tells whether that commit is there. */
  public boolean addCommit(long version) {
    Links links = new Links(root);
    return visitCommit(
        root,
        version,
        path -> {
          add(path);
          links.target(path).ifPresent(inside::add);
        });
  }

  /**
   * Lists the table, and returns the files that are not needed and have a reason to go, in order of
   * path. It changes nothing.
   *
   * @param head says which folders are partitions
   * @param expired the parts of the log whose files may go
   * @param isOrphan tells of a file that it may go although no log names it
   */
  public List<Garbage> garbage(LogState head, References expired, Predicate<Entry> isOrphan) {
    return garbage(head, expired, isOrphan, null);
  }

  /** Does the same, and has a runner do the listing if there is one. */
  public List<Garbage> garbage(
      LogState head, References expired, Predicate<Entry> isOrphan, @Nullable TaskRunner runner) {
    List<Garbage> garbage = new ArrayList<>();
    Map<String, Garbage> unexplained = new HashMap<>();
    boolean[] sawLinks = {false};
    new TableWalk(root, name -> isPartitionColumn(head, name), file -> !contains(file.path()))
        .run(
            runner,
            folder -> {
              sawLinks[0] |= folder.hasLinks;
              for (Entry file : folder.files) {
                if (isOrphan.test(file)) {
                  garbage.add(folder.companions.attachTo(Garbage.of(file, Deleter.Reason.ORPHAN)));
                } else {
                  unexplained.put(
                      file.path(),
                      folder.companions.attachTo(Garbage.of(file, Deleter.Reason.EXPIRED_DATA)));
                }
              }
            });
    Links links = new Links(root);
    if (!unexplained.isEmpty()) {
      expired.forEach(
          path ->
              (LogPaths.isOutside(path) ? links.target(path) : Optional.of(path))
                  .map(unexplained::remove)
                  .ifPresent(garbage::add));
    }
    if (!garbage.isEmpty() && (sawLinks[0] || reachesOutside)) {
      needed.forEach(path -> links.target(path).ifPresent(inside::add));
      garbage.removeIf(file -> contains(file.path()));
    }
    garbage.sort(Comparator.comparing(Garbage::path));
    return garbage;
  }

  private void add(String path) {
    if (LogPaths.isOutside(path)) {
      // It may be this table under another host, mount or link, so its name is spared everywhere.
      outsideNames.add(name(path));
      reachesOutside = true;
    } else {
      inside.add(path);
    }
  }

  private static boolean isPartitionColumn(LogState head, String name) {
    List<String> partitions = head.metadata().partitionColumns();
    return head.metadata().schema().fields().stream()
        .filter(field -> partitions.stream().anyMatch(field.name()::equalsIgnoreCase))
        .anyMatch(
            field ->
                field.name().equalsIgnoreCase(name)
                    || head.columnMapping().physicalName(field).equalsIgnoreCase(name));
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
