package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.retention.RetentionOutput;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.storage.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "maintain",
    description =
        "Run retention, compaction, vacuum, checkpoint and cleanup on tables, as from cron.",
    footer = {"tidelog maintain trips orders --dry-run", "tidelog maintain /data/tables/*"})
final class MaintainCommand extends Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "TABLE",
      description = "Each table's path or URI. One that fails does not stop the rest.")
  private List<String> locations = new ArrayList<>();

  @Mixin private Recursive recursive = new Recursive();
  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    if (!dryRun.isRequested()) {
      session.requirePlausibleNow();
    }
    if (recursive.isRequested()) {
      if (locations.size() > 1) {
        throw new UsageException("--recursive takes one folder.");
      }
      return recursive.run(
          session, locations.get(0), (table, shared) -> maintain(Table.open(table, shared)));
    }
    return Recursive.print(
        session,
        locations.stream()
            .map(table -> TableResult.of(Stores.redact(table), () -> maintain(session.open(table))))
            .toList());
  }

  private TableReport maintain(Table table) {
    try (table) {
      Maintenance maintenance = Maintenance.of(table);
      Maintenance.Report report =
          dryRun.isRequested() ? maintenance.planMaintain() : maintenance.maintain();
      Optional<String> undeleted =
          DeletionOutput.failure(report.vacuum())
              .or(() -> report.cleanup().flatMap(DeletionOutput::failure));
      return new TableReport(
          undeleted.isEmpty() ? Exit.DONE : Exit.FAILED,
          summary(report),
          json -> {
            json(report, json.put("ok", undeleted.isEmpty()));
            undeleted.ifPresent(
                message -> DeletionOutput.error(ErrorCode.STORAGE_FAILURE.name(), message, json));
          },
          text -> undeleted.ifPresent(text::line),
          List.of());
    }
  }

  private static void json(Maintenance.Report report, JsonMembers json) {
    report
        .retention()
        .ifPresent(
            dropped -> json.object("retention", object -> RetentionOutput.json(dropped, object)));
    json.put("compactedFiles", report.compactedFiles())
        .put("version", report.version())
        .object("vacuum", object -> DeletionOutput.json(report.vacuum(), object));
    report
        .cleanup()
        .ifPresent(
            cleaned -> json.object("cleanup", object -> DeletionOutput.json(cleaned, object)));
  }

  private String summary(Maintenance.Report report) {
    return (dryRun.isRequested() ? "(dry run) " : "")
        + report.retention().map(dropped -> RetentionOutput.brief(dropped) + ", ").orElse("")
        + "compacted "
        + Units.count(report.compactedFiles(), "file")
        + ", vacuumed "
        + DeletionOutput.summary(report.vacuum())
        + report
            .cleanup()
            .map(cleaned -> ", cleaned up " + DeletionOutput.summary(cleaned))
            .orElse("")
        + "; at version "
        + report.version()
        + ".";
  }
}
