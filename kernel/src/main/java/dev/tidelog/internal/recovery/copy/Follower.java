package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyReport;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Keeps a replica up with its source, through outages of either store. */
public final class Follower {
  private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

  /** Pruning lists both tables in full, which is too dear for every pass. */
  public static final Duration PRUNE_EVERY = Duration.ofMinutes(10);

  private Follower() {}

  /**
   * Returns the report of the last pass. The first must succeed, so that a wrong setting shows at
   * once.
   */
  public static CopyReport follow(
      TableContext source,
      TableRoot replica,
      CopySettings settings,
      Duration pause,
      Predicate<CopyReport> carryOn) {
    requirePause(pause);
    Environment environment = replica.environment();
    // Only the fork that the operator saw is set aside. A later one means a new writer, and stops
    // the copy.
    CopySettings pruning =
        settings.without(CopySettings.Option.RESYNC).with(CopySettings.Option.FOLLOWING);
    CopySettings plain = pruning.without(CopySettings.Option.PRUNE);
    CopyReport last = Copier.copy(source, replica, settings);
    Duration sincePrune = Duration.ZERO;
    Duration wait = pause;
    for (boolean wanted = carryOn.test(last); wanted; ) {
      try {
        environment.sleeper().sleep(wait);
        sincePrune = sincePrune.plus(wait);
        boolean prunes = sincePrune.compareTo(PRUNE_EVERY) >= 0;
        last = Copier.copy(source, replica, prunes ? pruning : plain);
        sincePrune = prunes ? Duration.ZERO : sincePrune;
        wait = pause;
      } catch (TidelogException e) {
        if (Thread.currentThread().isInterrupted()) {
          return last;
        } else if (!mayPass(e, source.root())) {
          throw e;
        }
        Warnings.warn("The copy will be tried again. " + e.getMessage());
        wait = backOff(pause, wait);
        continue;
      }
      wanted = carryOn.test(last);
    }
    return last;
  }

  public static void requirePause(Duration pause) {
    if (pause.isNegative() || pause.isZero()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The pause between copies must be longer than zero, not " + pause + ".");
    }
  }

  /** Returns the wait after a failure, given the wait before it. */
  public static Duration backOff(Duration pause, Duration last) {
    return Collections.max(
        List.of(pause, Collections.min(List.of(MAX_BACKOFF, last.multipliedBy(2)))));
  }

  /**
   * A store may fail for a while, and a local source may be unmounted. If that happens during a
   * pass, it looks like damage.
   */
  private static boolean mayPass(TidelogException failure, TableRoot source) {
    try {
      return failure.code() == ErrorCode.STORAGE_FAILURE
          || failure.code() == ErrorCode.NOT_A_TABLE
          || (LogErrors.isDamageOrLoss(failure) && !new TableLog(source).exists());
    } catch (TidelogException unreachable) {
      return true;
    }
  }
}
