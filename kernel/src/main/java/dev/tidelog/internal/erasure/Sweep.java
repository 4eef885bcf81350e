package dev.tidelog.internal.erasure;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.cleanup.LogTruncation;
import dev.tidelog.internal.commit.SymlinkManifests;
import dev.tidelog.internal.expiry.DeletionTally;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.Claim;
import dev.tidelog.internal.pins.ClaimFile;
import dev.tidelog.internal.pins.NamedHolds;
import dev.tidelog.internal.pins.PinHistory;
import dev.tidelog.internal.pins.Pins;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.copy.PruneWindow;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.vacuum.BatchedDeletion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes everything that only the versions before a base need, and the strays. Data files go
 * before the log that names them, so that a run that dies leaves none without a name.
 */
final class Sweep {
  private final TableContext table;
  private final TableRoot root;
  private final long base;
  private final Strays strays;
  private final Set<String> unexamined = new TreeSet<>();

  /** With a base of 0, only the strays go. */
  Sweep(TableContext table, long base, Strays strays) {
    this.table = table;
    this.root = table.root();
    this.base = base;
    this.strays = strays;
    unexamined.addAll(strays.foreign());
  }

  /** Announces that the versions before one will go, and fails if a pin or a hold needs one. */
  static ClaimFile claim(TableContext table, LogState head, long base) {
    ClaimFile intent = ClaimFile.publish(table.root(), intent(head, base));
    try {
      NavigableSet<Long> held = intent.heldVersions();
      requireUnneeded(table, table.log().latest(), held, base);
      return intent;
    } catch (RuntimeException failure) {
      intent.withdraw();
      throw failure;
    }
  }

  private static Claim intent(LogState head, long base) {
    return new Claim(Claim.Kind.CLEANUP, head.metadata().id(), base, List.of());
  }

  private static void requireUnneeded(
      TableContext table, LogState head, NavigableSet<Long> held, long base) {
    if (PinHistory.upTo(head).pinnedVersions().lower(base) != null) {
      String pins =
          Pins.in(head).entrySet().stream()
              .filter(pin -> pin.getValue() < base)
              .map(pin -> "'" + pin.getKey() + "' (version " + pin.getValue() + ")")
              .collect(Collectors.joining(", "));
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "Erasing these rows gives up the history of "
              + head.root()
              + ", which is pinned by "
              + pins
              + ". No file was deleted. Release each pin with Maintenance.unpin, and erase again.");
    } else if (held.lower(base) != null) {
      throw new TidelogException(
          ErrorCode.CONFLICT,
          "A pin or a restore that is under way holds version "
              + held.first()
              + " of "
              + head.root()
              + ", which erasing would give up. No file was deleted. Erase again when it has ended; the hold of one that died lapses after a day.");
    }
    Instant now = head.root().environment().clock().instant();
    String followers =
        NamedHolds.all(head.root()).stream()
            .filter(hold -> hold.version() < base && hold.expires().isAfter(now))
            .map(hold -> "'" + hold.name() + "' (version " + hold.version() + ")")
            .collect(Collectors.joining(", "));
    if (!followers.isEmpty() && base > table.log().earliestVersion()) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "Erasing these rows gives up the history of "
              + head.root()
              + ", which is held by "
              + followers
              + ". No file was deleted. Stop each of those followers, give up its hold with TableFollower.release, and erase again. It must then start from a snapshot.");
    }
  }

  /** Reports what would go, once the {@code removed} files have left the table. */
  DeletionReport preview(LogState head, Set<String> removed) {
    requireUnneeded(table, head, ClaimFile.heldVersionsOf(head), base);
    Reachability.References kept =
        base <= head.version()
            ? this::visitKept
            : paths -> {
              try (Stream<AddFile> files = head.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
                files
                    .filter(file -> !removed.contains(root.paths().plain(file.path())))
                    .forEach(file -> Reachability.visitAction(root, file, paths));
              }
            };
    List<Garbage> files = new ArrayList<>(strays.setAside());
    files.addAll(dataFiles(head, kept));
    files.addAll(new LogTruncation(head, base).files());
    return DeletionTally.expected(files)
        .report(Instant.EPOCH, Math.max(base, table.log().earliestVersion()));
  }

  DeletionReport run() {
    LogState head = table.log().latest();
    ClaimFile intent = claim(table, head, base);
    BatchedDeletion data = new BatchedDeletion(table, head, intent, null);
    DeletionTally tally = data.tally();
    try {
      if (base > table.log().earliestVersion()) {
        // A checkpoint of an older version could otherwise arrive after the sweep.
        table.committer().awaitPostCommitTasks();
        table.committer().checkpoint(table.log().at(base));
      }
      LogTruncation log = new LogTruncation(head, base);
      log.requireSoundStart();
      SymlinkManifests.refresh(table.log(), head);
      if (base > 0) {
        SymlinkManifests.removeStale(head);
      }
      strays.setAside().forEach(file -> tally.delete(root, file));
      if (base > 0) {
        // From its time as a replica, a table can have a list of old paths.
        root.deleter().delete(PruneWindow.FILE.path(), Deleter.Reason.OWN_RECORD);
      }
      List<Garbage> files = dataFiles(head, this::visitKept);
      boolean isWhole = data.delete(files);
      new PartitionNames(root).removeUnused();
      if (!isWhole && !tally.hasFailures()) {
        throw new TidelogException(
            ErrorCode.CONFLICT,
            "Another run has stopped the erasure of "
                + root
                + ", or has brought back a file that was to go. Erase again.");
      }
      if (isWhole && log.delete(tally)) {
        intent.removeCompleted(intent(head, base));
        reportLateCheckpoints(head, tally);
      }
    } finally {
      intent.withdraw();
    }
    return tally.report(Instant.EPOCH, table.log().earliestVersion());
  }

  long base() {
    return base;
  }

  List<String> unexamined() {
    return List.copyOf(unexamined);
  }

  private void visitKept(Consumer<String> paths) {
    if (base == 0) {
      Reachability.visitLog(root, 0, Long.MAX_VALUE, paths);
      Reachability.visitVersion(table.log().latest(), paths);
      return;
    }
    Reachability.visitVersion(table.log().at(base), paths);
    for (long version = base + 1, last = table.log().latest().version();
        version <= last;
        version++) {
      if (!Reachability.visitCommit(root, version, paths)) {
        throw LogErrors.missingCommit(root, version);
      }
    }
  }

  private List<Garbage> dataFiles(LogState head, Reachability.References kept) {
    Reachability needed = Reachability.of(root, kept);
    Reachability.References givenUp = paths -> Reachability.visitLog(root, 0, base - 1, paths);
    givenUp.forEach(
        path -> {
          if (LogPaths.isOutside(path) && !needed.contains(path)) {
            unexamined.add(path);
          }
        });
    return needed.garbage(head, givenUp, file -> strays.orphans().contains(file.path()));
  }

  /**
   * A writer that still built on the old log has carried its tombstones, with their partition
   * values, into a new checkpoint.
   */
  private void reportLateCheckpoints(LogState head, DeletionTally tally) {
    if (head.metadata().partitionColumns().isEmpty() || tally.deleted().isEmpty()) {
      return;
    }
    Set<String> deleted = Set.copyOf(tally.deleted());
    for (Checkpoint checkpoint : head.log().list(base, Long.MAX_VALUE).checkpoints()) {
      Reachability.visitCheckpoint(
          root,
          checkpoint,
          path -> {
            if (base > 0 && deleted.contains(path)) {
              tally.fail(
                  head.log().checkpointPath(checkpoint.version()),
                  "another writer made it meanwhile, and it names deleted files");
            }
          });
    }
  }
}
