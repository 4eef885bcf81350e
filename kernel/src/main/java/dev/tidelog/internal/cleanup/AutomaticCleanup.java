package dev.tidelog.internal.cleanup;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.expiry.Cutoff;
import dev.tidelog.internal.expiry.LogFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.Pins;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The cleanup after a handle's checkpoints. The cutoff moves once a day: until then this costs no
 * request, and when nothing has expired it reads only the start of the log.
 */
public final class AutomaticCleanup implements BiConsumer<TableContext, LogState> {
  private static final Duration MAX_CLOCK_LEAD = Duration.ofDays(1);

  /** All that decides which versions have expired. */
  private record Limits(Instant cutoff, long oldestPin) {}

  private volatile @Nullable Limits done;

  /** Cleans up on the caller's thread. The checkpoint stands, so a failure is only a warning. */
  public static void afterRequestedCheckpoint(TableContext table, LogState state) {
    try {
      new AutomaticCleanup().accept(table, state);
    } catch (TidelogException failure) {
      Warnings.warn(
          "The checkpoint is written, but the log was not cleaned up. " + failure.getMessage());
    }
  }

  @Override
  public void accept(TableContext table, LogState state) {
    if (!Cleanup.isAutomatic(state)) {
      return;
    }
    Instant now = table.environment().clock().instant();
    Limits limits =
        new Limits(
            Cleanup.cutoff(state, now),
            Pins.declaredBy(state).values().stream().min(Long::compare).orElse(Long.MAX_VALUE));
    if (limits.equals(done)) {
      return;
    }
    // A refusal would only repeat itself, so nothing but a store's failure is tried again today.
    done = limits;
    try {
      if (hasExpired(table, state, limits)) {
        requireAllDeleted(table.root(), new Cleanup(table, boundedByTheStore(state, now)).run());
      }
    } catch (TidelogException failure) {
      done = failure.code() == ErrorCode.STORAGE_FAILURE ? null : limits;
      throw failure;
    }
  }

  private static void requireAllDeleted(TableRoot root, DeletionReport report) {
    if (!report.failed().isEmpty()) {
      DeletionReport.Failure first = report.failed().get(0);
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE,
          "Could not delete "
              + root.describe(first.path())
              + " ("
              + first.reason()
              + "). Check the store's permissions.");
    }
  }

  private static boolean hasExpired(TableContext table, LogState state, Limits limits) {
    TableRoot root = table.root();
    Cutoff cutoff = new Cutoff(limits.cutoff(), table.timeline().upTo(state));
    Optional<Long> first =
        CommitLog.of(root).has(0) ? Optional.of(0L) : LogFolder.firstCommit(root);
    return first
        .filter(cutoff::isPast)
        .flatMap(oldest -> LogFolder.firstCheckpointAfter(root, oldest))
        .filter(next -> next <= limits.oldestPin() && cutoff.isPast(next))
        .isPresent();
  }

  /** Nobody asked for this cleanup, so a clock that runs far ahead must not wipe the history. */
  private static Instant boundedByTheStore(LogState state, Instant now) {
    return state
        .root()
        .stat(state.log().checkpointPath(state.version()))
        .map(Entry::modified)
        .filter(written -> now.isAfter(written.plus(MAX_CLOCK_LEAD)))
        .orElse(now);
  }
}
