package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.housekeeping.Freshness;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.internal.cleanup.Cleanup;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.operation.Compaction;
import dev.tidelog.internal.pins.Pins;
import dev.tidelog.internal.recovery.Adoption;
import dev.tidelog.internal.table.LastChange;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.vacuum.Vacuum;
import dev.tidelog.retention.RetentionReport;
import dev.tidelog.work.TaskRunner;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table's housekeeping. Ages run from commit times, so a copy that resets mtimes changes nothing.
 *
 * <pre>{@code
 * Maintenance maintenance = Maintenance.of(table);
 * maintenance.pin("audit", table.atVersion(6));
 * DeletionReport preview = maintenance.planVacuum(VacuumWindow.ofTable());
 * DeletionReport done = maintenance.vacuum();
 * }</pre>
 *
 * <p>Cleanup and vacuum delete nothing, and fail, if an interval of the table is invalid, if it has
 * a feature that they cannot honour, or if a pin has vanished without {@link #unpin}. A file that
 * the store refuses to delete is not an exception: see {@link DeletionReport#failed}.
 */
public final class Maintenance {
  private static final int MIN_FILES_SAVED = 10;

  private final Table table;
  private final TableContext context;
  private final @Nullable TaskRunner runner;

  private Maintenance(Table table, @Nullable TaskRunner runner) {
    this.table = table;
    this.context = table.context();
    this.runner = runner;
  }

  /**
   * What {@link #maintain} did.
   *
   * @param retention empty if the table has no policy
   * @param compactedFiles how many small files were rewritten into larger ones
   * @param version the version that the table is left at, with a checkpoint unless it is a replica
   * @param cleanup empty if the table sets {@code delta.enableExpiredLogCleanup} to false
   */
  public record Report(
      Optional<RetentionReport> retention,
      long compactedFiles,
      long version,
      Optional<DeletionReport> cleanup,
      DeletionReport vacuum) {}

  /** Returns the housekeeping of an open table. */
  public static Maintenance of(Table table) {
    return new Maintenance(table, null);
  }

  /** Returns a copy whose vacuum hands its listings and deletions to a runner. */
  public Maintenance withRunner(TaskRunner newRunner) {
    return new Maintenance(table, newRunner);
  }

  /** Reports what {@link #cleanup} would delete now, and changes nothing. */
  public DeletionReport planCleanup() {
    return new Cleanup(context, context.environment().clock().instant()).preview();
  }

  /**
   * Deletes the log files that no pin and no version within {@code delta.logRetentionDuration}
   * needs.
   */
  public DeletionReport cleanup() {
    return new Cleanup(context, context.environment().clock().instant()).run();
  }

  /** Reports what a vacuum would delete now, and changes nothing. */
  public DeletionReport planVacuum(VacuumWindow window) {
    return new Vacuum(context, window).preview(runner);
  }

  /** Vacuums with the table's own window. */
  public DeletionReport vacuum() {
    return vacuum(VacuumWindow.ofTable());
  }

  /**
   * Deletes the data, deletion vector and change files that no pin and no version in the window
   * needs, and records the run in the history unless the table is a replica.
   */
  public DeletionReport vacuum(VacuumWindow window) {
    return new Vacuum(context, window).run(runner, Vacuum.Recording.ALWAYS);
  }

  /**
   * Keeps a snapshot's version readable, with the log after it, until {@link #unpin}. Other engines
   * do not know pins. Returns the version of the table that holds the pin.
   *
   * <p>It fails with {@code VERSION_UNAVAILABLE} if a file is already gone, and with {@code
   * CONFLICT} while a cleanup or a vacuum is deleting that version.
   */
  public long pin(String name, Snapshot snapshot) {
    if (!snapshot.context().root().store().root().equals(table.location())) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          snapshot + " cannot be pinned in " + table + ". Pass a snapshot of that table.");
    }
    return context.committer().writing(() -> Pins.pin(context, name, snapshot.version()));
  }

  /**
   * Releases a pin, also one that has vanished. Returns the version of the table that is without
   * it.
   */
  public long unpin(String name) {
    return context.committer().writing(() -> Pins.unpin(context, name));
  }

  /** Returns the pinned versions by name. */
  public SortedMap<String, Long> pins() {
    return Pins.in(context.log().latest());
  }

  /** Returns the version that a pin names, or fails with {@code INVALID_INPUT}. */
  public Snapshot atPin(String name) {
    return table.atVersion(Pins.versionOf(context.log().latest(), name));
  }

  /**
   * Returns how long ago the data last changed. Compaction, vacuum, retention runs and changes of
   * properties do not count.
   */
  public Freshness freshness() {
    return LastChange.of(context);
  }

  /** Reports what each step of {@link #maintain} would do to the table as it is now. */
  public Report planMaintain() {
    LogState head = context.log().latest();
    CatalogRules.requireCatalog(head);
    Retention retention = Retention.of(table);
    boolean writable = head.replicaOf().isEmpty();
    return new Report(
        writable ? retention.policy().map(policy -> retention.plan()) : Optional.empty(),
        writable ? filesWorthCompacting(head) : 0,
        head.version(),
        Cleanup.isAutomatic(head) ? Optional.of(planCleanup()) : Optional.empty(),
        CatalogRules.isManaged(head) ? nothingDeleted() : planVacuum(VacuumWindow.ofTable()));
  }

  /**
   * Runs the retention policy, compacts if that saves ten files or more, vacuums, seals the new
   * times of a table that relies on {@link Recovery#sealTimes}, writes a checkpoint and cleans up
   * the log. With nothing to do it makes no commit. A replica is only vacuumed and cleaned up. A
   * table that a catalog manages gets only its policy and the checkpoint.
   *
   * <p>A store that takes no writes, such as a full disk, does not stop the vacuum and the cleanup.
   * A compaction or a checkpoint that fails so is a warning. The policy and the seal are tried
   * again at the end, and only then fail the run.
   */
  public Report maintain() {
    LogState start = context.log().latest();
    CatalogRules.requireCatalog(start);
    boolean writable = start.replicaOf().isEmpty();
    Retention retention = Retention.of(table);
    Supplier<Optional<RetentionReport>> retain =
        () -> writable ? retention.policy().map(policy -> retention.run()) : Optional.empty();
    Optional<Optional<RetentionReport>> dropped = unlessStoreFails("retention run", retain);
    long compacted = writable ? unlessStoreFails("compaction", this::compact).orElse(0L) : 0;
    // Vacuum precedes cleanup, while the expired commits can still say when files were removed.
    DeletionReport vacuum =
        CatalogRules.isManaged(start)
            ? nothingDeleted()
            : new Vacuum(context, VacuumWindow.ofTable())
                .run(runner, Vacuum.Recording.IF_IT_DELETED);
    boolean isSealed = !writable || unlessStoreFails("seal", this::seal).isPresent();
    LogState head = context.log().latest();
    if (writable) {
      unlessStoreFails("checkpoint", () -> checkpoint(head));
    }
    Optional<DeletionReport> cleanup =
        Cleanup.isAutomatic(head) ? Optional.of(cleanup()) : Optional.empty();
    Optional<RetentionReport> retained = dropped.orElseGet(retain);
    long version = isSealed ? head.version() : seal();
    return new Report(
        retained,
        compacted,
        dropped.isPresent() ? version : context.log().latest().version(),
        cleanup,
        vacuum);
  }

  private long compact() {
    return filesWorthCompacting(context.log().latest()) > 0
        ? table.write().compact().removedFiles().size()
        : 0;
  }

  private long seal() {
    Adoption.keepSealCurrent(context);
    return context.log().lastSeen().version();
  }

  private long checkpoint(LogState head) {
    context.committer().checkpoint(head);
    return head.version();
  }

  private <T> Optional<T> unlessStoreFails(String step, Supplier<T> writing) {
    try {
      return Optional.of(writing.get());
    } catch (TidelogException failure) {
      if (failure.code() != ErrorCode.STORAGE_FAILURE) {
        throw failure;
      }
      Warnings.warn(
          "The "
              + step
              + " of "
              + context.root()
              + " failed, and the deleting goes on. "
              + failure.getMessage());
      return Optional.empty();
    }
  }

  private DeletionReport nothingDeleted() {
    return new DeletionReport(Instant.EPOCH, List.of(), 0, List.of(), table.earliestVersion());
  }

  private static long filesWorthCompacting(LogState head) {
    if (CatalogRules.isManaged(head)) {
      return 0;
    }
    return Compaction.filesWorthRewriting(head.requireReadable(), MIN_FILES_SAVED);
  }
}
