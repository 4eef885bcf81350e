package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.AdoptReport;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.SealFrom;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "adopt",
    description = "Turn in-commit timestamps on, and seal the times of earlier versions.",
    footer = {
      "  tidelog adopt sales --dry-run",
      "  tidelog adopt written-by-polars --seal-only",
      "  tidelog adopt sales --undo",
      "  tidelog adopt copied-sales --from-commit-info"
    })
final class AdoptCommand extends TableCommand {
  @Option(
      names = "--from-commit-info",
      description = "Seal each commitInfo.timestamp, where a copy has reset the file times.")
  private boolean fromCommitInfo;

  @Option(
      names = "--seal-only",
      description = "Seal the times and lock no writer out. 'maintain' then seals later versions.")
  private boolean sealOnly;

  @Option(
      names = "--undo",
      description = "Seal the times and drop the feature, so that writers without it can write.")
  private boolean undo;

  @Mixin private Recursive recursive = new Recursive();
  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    if (undo && (sealOnly || fromCommitInfo)) {
      throw new UsageException(
          "--undo cannot be combined with --seal-only or --from-commit-info. Run it alone, and the other afterwards.");
    }
    if (!dryRun.isRequested()) {
      session.requirePlausibleNow();
    }
    return recursive.run(
        session,
        location,
        (table, shared) ->
            report(
                adopt(
                    dryRun.isRequested()
                        ? Recovery.at(table, shared).dryRun()
                        : Recovery.at(table, shared))));
  }

  private TableReport report(AdoptReport report) {
    List<String> warnings = new ArrayList<>(FindingsOutput.warnings(report.warnings()));
    if (report.warnings().stream()
        .anyMatch(found -> found.code() == FindingCode.WRITERS_LOCKED_OUT)) {
      warnings.add(
          "'tidelog adopt --seal-only' locks nobody out, and 'tidelog adopt --undo' lets them in again.");
    }
    return TableReport.done(
        summary(report),
        json -> {
          json.put("version", report.version())
              .put("sealedVersions", report.sealedVersions())
              .put("committed", report.committed() && !dryRun.isRequested());
          FindingsOutput.put(report.warnings(), json);
        },
        warnings);
  }

  private AdoptReport adopt(Recovery recovery) {
    if (undo) {
      return recovery.undoAdoption();
    }
    SealFrom times = fromCommitInfo ? SealFrom.COMMIT_INFO : SealFrom.FILE_TIMES;
    return sealOnly ? recovery.sealTimes(times) : recovery.adopt(times);
  }

  private String summary(AdoptReport report) {
    if (!report.committed()) {
      return "Nothing to do: every time up to version "
          + report.version()
          + " already survives a copy"
          + (undo ? ", and the table does not have the feature inCommitTimestamp." : ".");
    }
    return "Version "
        + report.version()
        + (dryRun.isRequested() ? " would seal" : " seals")
        + " the times of "
        + Units.count(report.sealedVersions(), "version")
        + outcome();
  }

  private String outcome() {
    if (undo) {
      return ", without the feature inCommitTimestamp. 'tidelog maintain' seals later versions.";
    }
    return sealOnly ? ", and locks no writer out." : ", with in-commit timestamps on.";
  }
}
