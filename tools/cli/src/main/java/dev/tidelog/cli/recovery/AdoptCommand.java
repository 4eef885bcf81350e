package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.AdoptReport;
import dev.tidelog.recovery.SealFrom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description = "Turn in-commit timestamps on, and seal the times of earlier versions.",
    footer = {"  tidelog adopt sales --dry-run", "  tidelog adopt copied-sales --from-commit-info"})
final class AdoptCommand extends TableCommand {
  @Option(
      names = "--from-commit-info",
      description = "Seal each commitInfo.timestamp, where a copy has reset the file times.")
  private boolean fromCommitInfo;

  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Recovery recovery = RecoveryCommands.toChange(session, location, dryRun);
    AdoptReport report =
        recovery.adopt(fromCommitInfo ? SealFrom.COMMIT_INFO : SealFrom.FILE_TIMES);
    FindingsOutput.warn(report.warnings(), session);
    session.report(
        json -> {
          json.put("version", report.version())
              .put("sealedVersions", report.sealedVersions())
              .put("committed", report.committed() && !dryRun.isRequested());
          FindingsOutput.put(report.warnings(), json);
        },
        text -> text.line(summary(report)));
    return Exit.DONE;
  }

  private String summary(AdoptReport report) {
    if (!report.committed()) {
      return "Nothing to do: every time up to version "
          + report.version()
          + " already survives a copy.";
    }
    return "Version "
        + report.version()
        + (dryRun.isRequested() ? " would seal" : " seals")
        + " the times of "
        + Units.count(report.sealedVersions(), "version")
        + ", with in-commit timestamps on.";
  }
}
