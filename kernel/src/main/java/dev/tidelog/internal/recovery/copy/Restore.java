package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.Holds;
import dev.tidelog.internal.recovery.Promotion;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Cut;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Makes a writable table with another's history up to one version: a copy that stops there, and a
 * promotion. A record tells an unfinished restore from a replica, which it must not promote.
 */
public final class Restore {
  private static final RecordFile FILE = RecordFile.named("restored.json", 4096);

  private Restore() {}

  /**
   * Restores a cut's version, or carries on doing so. Once it is done, a second run changes
   * nothing.
   */
  public static CopyReport run(
      TableContext source, Cut.Entry entry, TableContext target, CopySettings settings) {
    TableFolders.requireApart(source.root(), target.root());
    long version = entry.version();
    LogState wanted = source.log().at(version).requireReadable();
    if (entry.commitSha256().isPresent()
        && !entry.commitSha256().equals(wanted.log().sha256(version))) {
      throw new TidelogException(
          ErrorCode.REPLICA_DIVERGED,
          "Version "
              + version
              + " of "
              + source.root()
              + " is not the commit that the cut names. Nothing was changed. Restore from the table that the cut was taken of, or from a replica of it.");
    }
    CopyReport report = new CopyReport(version, 0, 0, List.of(), List.of(), List.of());
    if (!isCopied(wanted, target.root())) {
      if (!settings.has(CopySettings.Option.SKIP_DAMAGED_FILES)) {
        Holds.requireReadable(source, version);
      }
      CopySettings own = settings.upTo(version).without(CopySettings.Option.GLANCE);
      // The source's copies may be all that is left of the files that its log names elsewhere.
      report =
          Copier.copy(
              source,
              target.root(),
              MaterializedFiles.of(source.root()).isOn()
                  ? own.with(CopySettings.Option.MATERIALIZE)
                  : own);
    }
    return settings.has(CopySettings.Option.PREVIEW)
        ? report
        : new CopyReport(
            Promotion.run(target),
            report.filesCopied(),
            report.bytesCopied(),
            report.pruned(),
            report.setAside(),
            report.warnings());
  }

  /** Records a restore before its first commit arrives. */
  static void begin(LogState wanted, TableRoot target) {
    FILE.write(target, describe(wanted));
  }

  /**
   * Refuses a table that is not this restore's, and tells whether an earlier run got as far as the
   * promotion.
   */
  private static boolean isCopied(LogState wanted, TableRoot target) {
    long latest = CommitLog.of(target).list().latestVersion();
    if (latest < 0) {
      return false;
    }
    if (!FILE.read(target).equals(Optional.of(describe(wanted)))
        || !LongStream.rangeClosed(wanted.version() + 1, latest)
            .allMatch(later -> Promotion.made(target, later))
        || RecoveryPoint.FILE.existsIn(target)) {
      throw new TidelogException(
          ErrorCode.TABLE_EXISTS,
          target
              + " is a table already, and a copy as of a time makes a new one. Nothing was changed. Choose an empty folder.");
    }
    return ReplicaManifest.read(target).map(ReplicaManifest::promotedMillis).isPresent();
  }

  private static JsonObject describe(LogState state) {
    return RecordFile.blank()
        .with("tableId", state.metadata().id())
        .with("version", state.version())
        .with("commitSha256", state.log().sha256(state.version()).orElse(null));
  }
}
