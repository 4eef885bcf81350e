package dev.tidelog.internal.pins;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.table.TableContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps cleanup and vacuum off an old version while a commit that depends on it is made. */
public final class Holds {
  private static final int STATS_AHEAD = 32;

  private Holds() {}

  /**
   * Runs work that checks a version's files and then commits. If a deleter is at work on that
   * version it fails with {@code CONFLICT} first; deleters that start later spare the version.
   */
  public static <T> T during(TableContext table, long version, Supplier<T> work) {
    table.committer().requireWritable(table.log().latest());
    return during(
        table,
        version,
        work,
        () -> requireReadable(table, version),
        lost ->
            new TidelogException(
                ErrorCode.OUTCOME_UNKNOWN,
                "The commit that depends on version "
                    + version
                    + " of "
                    + table.root()
                    + " was made, but took so long that the version was no longer protected. Run Recovery.check, and restore the version before that commit if files are missing. "
                    + lost.getMessage(),
                lost));
  }

  /**
   * Does the same. If the hold lapsed, {@code requireWhole} runs and {@code onLoss} meets its
   * failure.
   */
  static <T> T during(
      TableContext table,
      long version,
      Supplier<T> work,
      Runnable requireWhole,
      UnaryOperator<TidelogException> onLoss) {
    LogState head = table.log().latest();

    ClaimFile hold =
        ClaimFile.publish(
            table.root(), new Claim(Claim.Kind.HOLD, head.metadata().id(), version, List.of()));
    T result;
    try {
      hold.requireNoThreat();
      result = work.get();
    } catch (RuntimeException failure) {
      // A commit whose outcome is unknown may still arrive, so its hold is left to lapse.
      if (!(failure instanceof TidelogException typed
          && typed.code() == ErrorCode.OUTCOME_UNKNOWN)) {
        hold.withdraw();
      }
      throw failure;
    }
    if (isStillHeld(hold)) {
      hold.withdraw();
      return result;
    }
    try {
      hold.requireNoThreat();
      requireWhole.run();
    } catch (TidelogException lost) {
      throw onLoss.apply(lost);
    }
    return result;
  }

  /** Fails with {@code VERSION_UNAVAILABLE} unless a version's log and files are all there. */
  public static void requireReadable(TableContext table, long version) {
    TableRoot root = table.root();
    try (Stream<AddFile> files =
            table
                .log()
                .at(version)
                .requireReadable()
                .files(FileProjection.FILES_WITHOUT_STATISTICS);
        ReadAhead<Optional<String>> missing =
            ReadAhead.map(
                root.environment().workers(),
                files.iterator(),
                STATS_AHEAD,
                file -> missingPart(root, file))) {
      missing.forEachRemaining(
          found ->
              found.ifPresent(
                  path -> {
                    throw new TidelogException(
                        ErrorCode.VERSION_UNAVAILABLE,
                        "Version "
                            + version
                            + " needs "
                            + root.describe(path)
                            + ", which is gone, as after a vacuum. Choose a newer version, or repair the table from a copy.");
                  }));
    }
  }

  private static Optional<String> missingPart(TableRoot root, AddFile file) {
    List<String> paths = new ArrayList<>();
    Reachability.visitAction(root, file, paths::add);
    return paths.stream().filter(path -> root.stat(path).isEmpty()).findFirst();
  }

  private static boolean isStillHeld(ClaimFile hold) {
    try {
      return hold.stands();
    } catch (TidelogException unknown) {
      return false;
    }
  }
}
