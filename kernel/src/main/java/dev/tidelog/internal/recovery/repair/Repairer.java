package dev.tidelog.internal.recovery.repair;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.commit.TableContext;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.internal.recovery.AcceptedEdits;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileTimes;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.Checker;
import dev.tidelog.internal.recovery.audit.Ledger;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.RepairReport;
import java.util.List;
import java.util.Map;

/**
 * One repair of one table. Each stage looks at the table anew, since the last may have uncovered
 * more.
 */
public final class Repairer {
  private static final int MAX_ROUNDS = 100;

  private final TableContext table;
  private final Workshop workshop;

  private Repairer(TableContext table, boolean preview) {
    this.table = table;
    this.workshop = new Workshop(table.root(), preview);
  }

  public static Repairer of(TableContext table) {
    return new Repairer(table, false);
  }

  public static Repairer previewOf(TableContext table) {
    return new Repairer(table, true);
  }

  /** Rebuilds what can be derived. */
  public RepairReport rebuild(Depth depth) {
    new Rebuilding(Side.of(table), workshop).run();
    return report(depth);
  }

  /** Fetches what a healthy copy has, and rebuilds the rest. */
  public RepairReport fetch(TableContext healthy, Depth depth) {
    TableFolders.requireApart(healthy.root(), table.root());
    Side own = Side.of(table);
    Fetching fetching = new Fetching(own, Side.of(healthy), workshop);
    for (int round = 0;
        round < MAX_ROUNDS && (fetching.commits(own) || fetching.checkpoints(own));
        round++) {
      own = workshop.isPreview() ? own : Side.of(table);
    }
    fetching.times(own);
    new Rebuilding(own, workshop).run();
    fetching.alteredTwins(own);
    fetching.files(Ledger.read(table.root()), depth);
    return report(depth);
  }

  /** Records a commit as it now is, and rebuilds what was derived from it as it was. */
  public RepairReport accept(long version) {
    TableRoot root = table.root();
    Side own = Side.of(table);
    CommitFacts commit =
        own.whole(version)
            .orElseThrow(
                () ->
                    new TidelogException(
                        own.survey().isDamaged(version)
                            ? ErrorCode.CORRUPT_LOG
                            : ErrorCode.VERSION_UNAVAILABLE,
                        "Version "
                            + version
                            + " of "
                            + root
                            + " cannot be accepted, since its commit is "
                            + (own.survey().isDamaged(version)
                                ? "torn or not valid. Finish the fix"
                                : "not in the log. Check the version")
                            + ", or run 'tidelog repair --from' a healthy copy."));
    Ledger before = own.ledger();
    AcceptedEdits accepted = before.accepted().with(Map.of(version, commit.sha256()));
    if (!before.isAccepted(version)) {
      workshop.record(
          List.of(LogFile.commitPath(version)),
          RepairReport.Kind.ACCEPTED,
          () -> {
            keepRecordedTime(before, commit);
            accepted.write(root);
          });
    }
    Ledger after =
        new Ledger(
            root, before.hint(), before.listing(), before.commits(), accepted, before.manifest());
    new Rebuilding(new Side(after, Survey.of(after, need -> {}), own.times()), workshop).run();
    return report(Depth.SIZE);
  }

  /** A recorded time is tied to its commit's hash, which the fix has changed. */
  private static void keepRecordedTime(Ledger ledger, CommitFacts commit) {
    ledger
        .manifest()
        .ifPresent(
            manifest -> {
              ReplicaManifest.RecordedTime time = manifest.times().get(commit.version());
              if (time != null) {
                manifest
                    .withTimes(
                        Map.of(
                            commit.version(),
                            new ReplicaManifest.RecordedTime(time.millis(), commit.sha256())))
                    .write(ledger.root());
                FileTimes.set(ledger.root(), commit.version(), time.millis());
              }
            });
  }

  private RepairReport report(Depth depth) {
    return new RepairReport(workshop.repairs(), Checker.check(table, depth).findings());
  }
}
