package dev.tidelog.internal.recovery.repair;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.recovery.AcceptedEdits;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileTimes;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.Checker;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.internal.recovery.audit.VersionTimes;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.RepairReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One repair of one table. Each stage looks at the table anew, since the last may have uncovered
 * more.
 */
public final class Repairer {
  private static final int MAX_ROUNDS = 100;

  private final TableContext table;
  private final RepairActions repairs;

  private Repairer(TableContext table, boolean preview) {
    this.table = table;
    this.repairs = new RepairActions(table.root(), preview);
  }

  public static Repairer of(TableContext table) {
    return new Repairer(table, false);
  }

  public static Repairer previewOf(TableContext table) {
    return new Repairer(table, true);
  }

  /** Rebuilds what can be derived. */
  public RepairReport rebuild(Depth depth) {
    new DerivedFileRebuilder(survey(), repairs).run();
    return report(depth);
  }

  /** Fetches what a healthy copy has, and rebuilds the rest. */
  public RepairReport fetch(TableContext healthy, Depth depth) {
    TableFolders.requireApart(healthy.root(), table.root());
    Survey own = Survey.of(LogInventory.readEvenIfEmpty(table.root()));
    Survey other = Survey.of(LogInventory.read(healthy.root()));
    FileFetcher fetching = new FileFetcher(own, other, repairs);
    fetching.lineage(own);
    for (int round = 0;
        round < MAX_ROUNDS && (fetching.commits(own) || fetching.checkpoints(own));
        round++) {
      own = repairs.isPreview() ? own : survey();
    }
    if (repairs.isPreview() && own.log().latest() < 0 && !repairs.repairs().isEmpty()) {
      Finding lost =
          Findings.error(
              FindingCode.COMMIT_MISSING, null, -1, "The whole log is missing.", "Run the repair.");
      return new RepairReport(repairs.repairs(), List.of(lost));
    }
    new LostTimes(other, new VersionTimes(healthy, other.log()), fetching.fetchedCommits(), repairs)
        .restore(own, new VersionTimes(table, own.log()));
    new DerivedFileRebuilder(own, repairs).run();
    fetching.alteredLogFiles(own);
    if (depth != Depth.LOG) {
      fetching.files(LogInventory.read(table.root()), depth);
    }
    List<Finding> findings = new ArrayList<>(Checker.check(table, depth).findings());
    findings.addAll(fetching.undecided(own));
    return new RepairReport(repairs.repairs(), List.copyOf(findings));
  }

  /** Records a commit as it now is, and rebuilds what was derived from it as it was. */
  public RepairReport accept(long version) {
    TableRoot root = table.root();
    Survey own = survey();
    CommitFacts commit =
        own.whole(version)
            .orElseThrow(
                () ->
                    new TidelogException(
                        own.isDamaged(version)
                            ? ErrorCode.CORRUPT_LOG
                            : ErrorCode.VERSION_UNAVAILABLE,
                        "Version "
                            + version
                            + " of "
                            + root
                            + " cannot be accepted, since its commit is "
                            + (own.isDamaged(version)
                                ? "torn or not valid. Finish the fix"
                                : "not in the log. Check the version")
                            + ", or run Recovery.repairFrom a healthy copy."));
    LogInventory before = own.log();
    AcceptedEdits accepted = before.accepted().with(Map.of(version, commit.sha256()));
    if (!before.isAccepted(version)) {
      repairs.record(
          List.of(CommitLog.of(root).pathOf(version)),
          RepairReport.Kind.ACCEPTED,
          () -> {
            keepRecordedTime(before, commit);
            accepted.write(root);
          });
    }
    LogInventory after =
        new LogInventory(
            root, before.hint(), before.listing(), before.commits(), accepted, before.manifest());
    new DerivedFileRebuilder(Survey.of(after), repairs).run();
    return report(Depth.SIZE);
  }

  /** A recorded time is tied to its commit's hash, which the fix has changed. */
  private static void keepRecordedTime(LogInventory log, CommitFacts commit) {
    log.manifest()
        .ifPresent(
            manifest -> {
              ReplicaManifest.RecordedTime time = manifest.times().get(commit.version());
              if (time != null) {
                manifest
                    .withTimes(
                        Map.of(
                            commit.version(),
                            new ReplicaManifest.RecordedTime(time.millis(), commit.sha256())))
                    .write(log.root());
                FileTimes.set(log.root(), commit.version(), time.millis());
              }
            });
  }

  private Survey survey() {
    return Survey.of(LogInventory.read(table.root()));
  }

  private RepairReport report(Depth depth) {
    return new RepairReport(repairs.repairs(), Checker.check(table, depth).findings());
  }
}
