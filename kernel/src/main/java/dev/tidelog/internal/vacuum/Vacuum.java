package dev.tidelog.internal.vacuum;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.SymlinkManifests;
import dev.tidelog.internal.expiry.DeletionTally;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.Claim;
import dev.tidelog.internal.pins.ClaimFile;
import dev.tidelog.internal.pins.PinHistory;
import dev.tidelog.internal.pins.Pins;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.storage.Entry;
import dev.tidelog.work.TaskRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One vacuum: deletes the files that no version in a window, and no pin, needs. */
public final class Vacuum {
  /** Delta's name for the commit that records a finished vacuum. */
  private static final String OPERATION = "VACUUM END";

  /** When a run is recorded in the history. */
  public enum Recording {
    ALWAYS,
    IF_IT_DELETED
  }

  /**
   * What a run deletes.
   *
   * @param isThorough whether nothing was kept for lack of knowledge
   */
  private record Plan(List<Garbage> files, boolean isThorough) {}

  private final TableContext table;
  private final TableRoot root;
  private final LogState head;
  private final boolean isReplica;
  private final Duration window;
  private final Instant cutoff;
  private final PinHistory pinHistory;
  private final FileHistory history;

  /** Checks the protocol, the window and the pins, and changes nothing. */
  public Vacuum(TableContext table, VacuumWindow asked) {
    this.table = table;
    this.root = table.root();
    this.head = table.log().latest().requireReadable();
    head.protocol().requireWritable(root.toString(), head.metadata());
    CatalogRules.requireOwnMaintenance(head, "vacuum");
    this.isReplica = head.replicaOf().isPresent();
    this.window = asked.lengthFor(TableProperties.fileRetention(head.metadata()));
    Instant now = table.environment().clock().instant();
    this.cutoff = now.minus(window);
    this.pinHistory = PinHistory.upTo(head);
    this.history = new FileHistory(table, head, now, window);
  }

  /** Reports what {@link #run} would delete. */
  public DeletionReport preview(@Nullable TaskRunner runner) {
    return DeletionTally.expected(
            plan(pinHistory.pinnedVersions(), new TreeSet<>(), runner).files())
        .report(cutoff, table.log().earliestVersion());
  }

  /** Lists and deletes, on this process's workers unless there is a runner. */
  public DeletionReport run(@Nullable TaskRunner runner, Recording recording) {
    NavigableSet<Long> pinned = pinHistory.pinnedVersions();
    root.requireWritable();
    ClaimFile intent = ClaimFile.publish(root, claim(pinned));
    NavigableSet<Long> spared;
    Plan plan;
    try {
      spared = intent.heldVersions();
      spared.addAll(pinned);
      pinHistory.advanceTo(table.log().latest());
      plan = plan(pinHistory.pinnedVersions(), spared, runner);
      spared.addAll(pinHistory.pinnedVersions());
      pinHistory.cache();
      if (!plan.files().isEmpty() && !isReplica) {
        // A writer that died after its commit may have left one that names these files.
        SymlinkManifests.refresh(table.log(), table.log().lastSeen());
      }
    } catch (RuntimeException failure) {
      intent.withdraw();
      throw failure;
    }
    BatchedDeletion deletion = new BatchedDeletion(table, head, intent, runner);
    if (deletion.delete(plan.files()) && plan.isThorough()) {
      intent.removeCompleted(claim(spared));
    }
    intent.withdraw();
    DeletionReport report = deletion.tally().report(cutoff, table.log().earliestVersion());
    if (!isReplica && (recording == Recording.ALWAYS || !report.deleted().isEmpty())) {
      record(report);
    }
    return report;
  }

  private Plan plan(
      NavigableSet<Long> pinned, NavigableSet<Long> held, @Nullable TaskRunner runner) {
    NavigableSet<Long> older = new TreeSet<>(pinned);
    older.addAll(held);
    Reachability needed =
        Reachability.of(
            root,
            paths -> {
              older
                  .headSet(history.firstKept())
                  .forEach(version -> visitSpared(version, pinned, paths));
              history.forEachNeeded(paths);
            });
    // On a replica, a copy delivers files with their old mtimes before the commit that names them.
    boolean trustsMtimes = !isReplica && history.showsEveryRemoval();
    Instant created = history.created();
    Predicate<Entry> isOrphan =
        file ->
            trustsMtimes && file.modified().isBefore(cutoff) && !file.modified().isBefore(created);
    return new Plan(needed.garbage(head, history::forEachOld, isOrphan, runner), trustsMtimes);
  }

  private void visitSpared(long version, NavigableSet<Long> pinned, Consumer<String> paths) {
    if (!history.forEachOf(version, paths)
        && pinned.contains(version)
        && Pins.in(table.log().latest()).containsValue(version)) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "Version "
              + version
              + " of "
              + root
              + " is pinned, but the log cannot rebuild it, so its files cannot be told from others. Nothing was deleted. Repair the log, or unpin it.");
    }
  }

  private Claim claim(NavigableSet<Long> spared) {
    return new Claim(
        Claim.Kind.VACUUM,
        head.metadata().id(),
        history.firstKept(),
        List.copyOf(spared.headSet(history.firstKept())));
  }

  private void record(DeletionReport report) {
    Change change =
        Change.of(OPERATION, List.of())
            .withParameters(
                Map.of(
                    "status",
                    report.failed().isEmpty() ? "COMPLETED" : "FAILED",
                    "retentionMillis",
                    Long.toString(window.toMillis())))
            .withMetrics(
                Map.of(
                    "numDeletedFiles",
                    Integer.toString(report.deleted().size()),
                    "numFailedFiles",
                    Integer.toString(report.failed().size()),
                    "sizeOfDeletedData",
                    Long.toString(report.bytes())))
            .withoutCleanup();
    try {
      table.committer().commit(latest -> Optional.of(change));
    } catch (TidelogException failure) {
      // The files are gone either way, and the caller must learn which.
      Warnings.warn(
          "The vacuum of "
              + root
              + " is done, but may be missing from the history. "
              + failure.getMessage());
    }
  }
}
