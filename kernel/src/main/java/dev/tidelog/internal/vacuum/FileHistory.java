package dev.tidelog.internal.vacuum;

import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expiry.Cutoff;
import dev.tidelog.internal.expiry.LogFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.NamedHolds;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.time.CommitTimes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a log shows about which files the versions in a window need, and which have expired. */
final class FileHistory {
  private static final FileProjection TOMBSTONES = new FileProjection(false, true, values -> false);

  private final TableContext table;
  private final TableRoot root;
  private final LogState head;
  private final LogFolder folder;
  private final CommitTimes times;
  private final Instant cutoff;
  private final Duration window;

  /**
   * The version that held at the cutoff, or -1 if the log starts after it. An older one that a
   * follower holds takes its place.
   */
  private final long atCutoff;

  private boolean hasGap;

  FileHistory(TableContext table, LogState head, Instant now, Duration window) {
    this.table = table;
    this.root = table.root();
    this.head = head;
    this.window = window;
    this.cutoff = now.minus(window);
    this.folder = new LogFolder(root, head.version());
    this.times = table.timeline().afresh(head);
    this.atCutoff =
        Math.min(
            new Cutoff(cutoff, times).newestPast(folder.commits()), NamedHolds.oldest(root, now));
  }

  /** Returns the first version of the window. It and every later one stay whole. */
  long firstKept() {
    return Math.max(0, atCutoff);
  }

  /**
   * Visits the files of every version in the window: those of the latest, and those that a commit
   * in the window names, since a file that is no longer live was removed by one of them.
   */
  void forEachNeeded(Consumer<String> paths) {
    Reachability.visitVersion(head, paths);
    long previous = atCutoff;
    for (long version : folder.commits()) {
      if (version > atCutoff && Reachability.visitCommit(root, version, paths)) {
        bridge(previous, version, paths);
        previous = version;
      }
    }
    bridge(previous, head.version() + 1, paths);
    if (startsInsideWindow()) {
      forEachTombstone(
          tombstone -> {
            if (!isOld(tombstone)) {
              Reachability.visitAction(root, tombstone, paths);
            }
          });
    }
  }

  /**
   * Tells, after {@link #forEachNeeded}, whether every removal inside the window is on record, so
   * that a file which the log does not name was not one of them.
   */
  boolean showsEveryRemoval() {
    return !hasGap && (!startsInsideWindow() || tombstonesCoverWindow());
  }

  /**
   * Returns when the table was made. Where the log does not say, the time of its oldest commit
   * stands in, which is later and so keeps more.
   */
  Instant created() {
    Optional<Instant> recorded =
        Optional.ofNullable(head.metadata().createdTime()).map(Instant::ofEpochMilli);
    long[] commits = folder.commits();
    // A first commit can be later than the recorded time: a clone inherits that from its source.
    boolean asksLog = commits.length > 0 && (recorded.isEmpty() || commits[0] == 0);
    Optional<Instant> committed =
        asksLog ? times.find(commits[0]).map(CommitTime::timestamp) : Optional.empty();
    return Stream.concat(recorded.stream(), committed.stream())
        .max(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  /** Visits files that were committed before the window. Those that are not needed have expired. */
  void forEachOld(Consumer<String> paths) {
    for (long version : folder.commits()) {
      if (version <= atCutoff) {
        unlessDamaged(() -> Reachability.visitCommit(root, version, paths));
      }
    }
    forEachTombstone(
        tombstone -> {
          if ((!hasGap && !startsInsideWindow()) || isOld(tombstone)) {
            Reachability.visitAction(root, tombstone, paths);
          }
        });
  }

  /** Visits a version's files, and tells whether the log can still rebuild it. */
  boolean forEachOf(long version, Consumer<String> paths) {
    return unlessDamaged(() -> Reachability.visitVersion(table.log().at(version), paths));
  }

  /** Nothing says what lost commits removed, so the version before them is spared whole. */
  private void bridge(long previous, long next, Consumer<String> paths) {
    boolean isStartOfLog =
        previous < 0 && folder.commits().length > 0 && next == folder.commits()[0];
    if (next > previous + 1 && !isStartOfLog) {
      hasGap = true;
      if (previous >= 0 && !forEachOf(previous, paths)) {
        folder
            .checkpoints()
            .subSet(atCutoff, true, previous, true)
            .forEach(version -> forEachOf(version, paths));
      }
    }
    // A checkpoint can outlive its commit, and still gives its version.
    folder
        .checkpoints()
        .subSet(previous, false, next, false)
        .forEach(version -> forEachOf(version, paths));
  }

  private boolean startsInsideWindow() {
    return atCutoff < 0 && !folder.hasCommit(0);
  }

  private boolean tombstonesCoverWindow() {
    List<Boolean> covered = new ArrayList<>();
    unlessDamaged(() -> covered.add(coversWindow(table.log().at(table.log().earliestVersion()))));
    return covered.contains(true);
  }

  /** Tombstones expired by the clock of their checkpoint's writer, which may be ahead of ours. */
  private boolean coversWindow(LogState oldest) {
    Duration reach = TableProperties.fileRetention(oldest.metadata());
    Long committed = oldest.commitInfo().inCommitTimestamp();
    return window.compareTo(reach) <= 0
        && (committed == null || !Instant.ofEpochMilli(committed).minus(reach).isAfter(cutoff));
  }

  /** Visits the tombstones of the commits that are gone, which the oldest checkpoint keeps. */
  private void forEachTombstone(Consumer<RemoveFile> visitor) {
    if (!folder.hasCommit(0)
        && !unlessDamaged(
            () -> {
              try (Stream<FileAction> actions =
                  table.log().at(table.log().earliestVersion()).fileActions(TOMBSTONES)) {
                actions
                    .filter(RemoveFile.class::isInstance)
                    .map(RemoveFile.class::cast)
                    .forEach(visitor);
              }
            })) {
      hasGap |= startsInsideWindow();
    }
  }

  /** The writer's own clock counts only where the commit's time is gone. */
  private boolean isOld(RemoveFile tombstone) {
    Long removed = tombstone.deletionTimestamp();
    return removed != null && removed < cutoff.toEpochMilli();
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
}
