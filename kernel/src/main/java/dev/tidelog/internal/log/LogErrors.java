package dev.tidelog.internal.log;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.io.TableRoot;
import java.util.List;
import java.util.stream.Collectors;

/** The wording of what can be wrong with a log. */
public final class LogErrors {
  static final String REMEDY =
      "Run Recovery.check on the table, and Recovery.repairFrom a healthy copy.";

  private LogErrors() {}

  public static TidelogException notATable(TableRoot root) {
    return new TidelogException(
        ErrorCode.NOT_A_TABLE,
        root
            + " is not a Delta table: it has no commit under _delta_log. Check the path, or create the table.");
  }

  /** Returns the error for a log file; {@code fault} completes the sentence "the file ...". */
  public static TidelogException corrupt(TableRoot root, String path, String fault) {
    return new LogFault(
        ErrorCode.CORRUPT_LOG,
        path,
        "The log file " + root.describe(path) + " " + fault + ".",
        REMEDY,
        null);
  }

  public static TidelogException missingCommit(TableRoot root, long version) {
    return corrupt(
        root, CommitLog.of(root).pathOf(version), "is missing, which leaves a gap in the versions");
  }

  public static TidelogException missingTimestamp(TableRoot root, long version) {
    return corrupt(
        root,
        CommitLog.of(root).pathOf(version),
        "has no inCommitTimestamp, although the table has in-commit timestamps at that version");
  }

  static TidelogException incomplete(TableRoot root, long version, String action) {
    return new DamageException(
        ErrorCode.CORRUPT_LOG,
        "The log of " + root + " has no " + action + " action up to version " + version + ".",
        REMEDY,
        null);
  }

  public static TidelogException unavailable(
      TableRoot root, long version, List<VersionRange> available) {
    return new LogFault(
        ErrorCode.VERSION_UNAVAILABLE,
        Long.toString(version),
        "Version " + version + " of " + root + " is not in its log.",
        "Choose from versions "
            + available.stream().map(VersionRange::toString).collect(Collectors.joining(", "))
            + ".",
        null);
  }

  public static TidelogException replaced(TableRoot root) {
    return new TidelogException(
        ErrorCode.TABLE_REPLACED,
        "The table at " + root + " was dropped and made again since it was opened. Open it again.");
  }

  /** Tells a file that cannot be decoded from a store that failed. */
  public static boolean isDamage(TidelogException failure) {
    return failure.code() == ErrorCode.CORRUPT_LOG || failure.code() == ErrorCode.CORRUPT_DATA;
  }

  /** Tells whether a file cannot be decoded, or has gone in a cleanup. */
  public static boolean isDamageOrLoss(TidelogException failure) {
    return isDamage(failure) || failure.code() == ErrorCode.VERSION_UNAVAILABLE;
  }
}
