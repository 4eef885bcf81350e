package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.commit.TableContext;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.FindingCode;

/** Judges one table by its own evidence. */
public final class Checker {
  private static final int BATCH = 250;

  private Checker() {}

  public static CheckReport check(TableContext table, Depth depth) {
    Ledger ledger = Ledger.read(table.root());
    Timetable times = new Timetable(table, ledger);
    Findings findings = new Findings();
    FileAudit files =
        new FileAudit(new FileExam(table.root(), depth)::of, BATCH, times.promised(), findings);
    Survey survey = Survey.of(ledger, files);
    files.finish();
    if (times.looksReset()) {
      findings.add(
          Findings.warning(
              FindingCode.TIMES_LOST,
              null,
              times.goingByFileTime().get(0).version(),
              "Some versions are found by their file times, and those look reset by a copy.",
              "Run 'tidelog repair TABLE --from ORIGINAL', or else 'tidelog adopt TABLE --from-commit-info'."));
    }
    return new CheckReport(
        times.summary(survey),
        table.environment().clock().instant(),
        depth,
        survey.sound().without(files.unreadable).ranges(),
        findings.with(survey.findings()));
  }
}
