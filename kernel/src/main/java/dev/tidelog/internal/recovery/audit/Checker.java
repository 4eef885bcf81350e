package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.ExternalFiles;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.UnseenCommits;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import java.util.List;

/** Judges one table by its own evidence. */
public final class Checker {
  private static final int BATCH = 250;

  private Checker() {}

  public static CheckReport check(TableContext table, Depth depth) {
    LogInventory log = LogInventory.read(table.root());
    VersionTimes times = new VersionTimes(table, log);
    Findings findings = new Findings();
    FileAudit files =
        new FileAudit(
            table.root(),
            new FileChecker(table.root(), depth)::ofAll,
            BATCH,
            times.promised(),
            findings);
    Survey survey = depth == Depth.LOG ? Survey.of(log) : Survey.of(log, files);
    files.finish();
    if (survey.sound().contains(log.latest())) {
      Findings.damageIn(
          () -> {
            LogState latest = log.files().states().at(log.latest(), log.listing());
            RowIdAudit.judge(latest, findings);
            UnseenCommits.in(latest, Severity.WARNING).ifPresent(findings::add);
          });
    }
    if (times.looksReset()) {
      findings.add(
          Findings.warning(
              FindingCode.TIMES_LOST,
              null,
              times.goingByFileTime().get(0).version(),
              "Some versions are found by their file times, and those look reset by a copy.",
              "Run Recovery.at(TABLE).repairFrom(ORIGINAL, depth), or else Recovery.at(TABLE).adopt(SealFrom.COMMIT_INFO)."));
    }
    return new CheckReport(
        times.summary(survey),
        table.environment().clock().instant(),
        depth,
        survey.sound().without(files.unreadable).ranges(),
        findings.with(survey.findings()));
  }

  /** Returns what a replica lacks: its errors, and the commits that its last copy did not reach. */
  public static List<Finding> beforePromotion(TableContext table) {
    CheckReport report = check(table, Depth.SIZE);
    Findings faults = new Findings();
    long latest = report.table().latestVersion();
    ReplicaManifest.read(table.root())
        .filter(manifest -> manifest.claimed() > Math.max(latest, manifest.settled()))
        .ifPresent(
            manifest ->
                faults.add(
                    Findings.warning(
                        FindingCode.COMMIT_MISSING,
                        table.log().commits().pathOf(latest + 1),
                        latest + 1,
                        "The last copy did not finish: the source was at version "
                            + manifest.claimed()
                            + ", and the replica is at "
                            + latest
                            + ".",
                        "If the source still answers, copy once more before you write here.")));
    if (report.findings().stream()
        .anyMatch(finding -> finding.code() == FindingCode.FILE_EXTERNAL)) {
      Findings.damageIn(
          () ->
              ExternalFiles.dependenceOf(table.log().latest())
                  .ifPresent(finding -> faults.add(Findings.softened(finding, ""))));
    }
    return faults.with(report.findings().stream().filter(Finding::isError).toList());
  }
}
