package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.retention.RetentionOutput;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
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

  @Mixin private DryRun dryRun = new DryRun();

  private record Problem(String code, String message) {}

  private record Result(
      String table, Optional<Maintenance.Report> report, Optional<Problem> problem) {}

  @Override
  protected Exit run(Session session) {
    if (!dryRun.isRequested()) {
      session.requirePlausibleNow();
    }
    List<Result> results = new ArrayList<>();
    for (String location : locations) {
      Result result = maintain(location, session);
      result
          .report()
          .ifPresent(
              report -> session.say(text -> text.line(result.table() + ": " + summary(report))));
      result
          .problem()
          .ifPresent(
              problem -> session.note("error: " + result.table() + ": " + problem.message()));
      results.add(result);
    }
    List<Problem> problems = results.stream().flatMap(result -> result.problem().stream()).toList();
    String outcome = problems.size() + " of " + Units.count(results.size(), "table") + " failed.";
    session.report(
        json -> {
          json.objects("tables", results, MaintainCommand::json);
          problems.stream()
              .findFirst()
              .ifPresent(
                  first ->
                      DeletionOutput.error(first.code(), outcome + " " + first.message(), json));
        },
        text -> problems.stream().findFirst().ifPresent(first -> text.line(outcome)));
    return problems.isEmpty() ? Exit.DONE : Exit.FAILED;
  }

  private Result maintain(String location, Session session) {
    String name = Stores.redact(location);
    try (Table table = session.open(location)) {
      Maintenance maintenance = Maintenance.of(table);
      Maintenance.Report report =
          dryRun.isRequested() ? maintenance.planMaintain() : maintenance.maintain();
      Optional<String> undeleted =
          DeletionOutput.failure(report.vacuum())
              .or(() -> report.cleanup().flatMap(DeletionOutput::failure));
      return new Result(
          name,
          Optional.of(report),
          undeleted.map(message -> new Problem(ErrorCode.STORAGE_FAILURE.name(), message)));
    } catch (TidelogException refused) {
      return new Result(
          name,
          Optional.empty(),
          Optional.of(new Problem(refused.code().name(), CommandWords.of(refused.getMessage()))));
    } catch (RuntimeException | OutOfMemoryError fault) {
      return new Result(
          name,
          Optional.empty(),
          Optional.of(new Problem("INTERNAL_ERROR", Stores.redact(fault.toString()))));
    }
  }

  private static void json(Result result, JsonMembers json) {
    json.put("table", result.table()).put("ok", result.problem().isEmpty());
    result
        .report()
        .ifPresent(
            report -> {
              report
                  .retention()
                  .ifPresent(
                      dropped ->
                          json.object(
                              "retention", object -> RetentionOutput.json(dropped, object)));
              json.put("compactedFiles", report.compactedFiles())
                  .put("version", report.version())
                  .object("vacuum", object -> DeletionOutput.json(report.vacuum(), object));
              report
                  .cleanup()
                  .ifPresent(
                      cleaned ->
                          json.object("cleanup", object -> DeletionOutput.json(cleaned, object)));
            });
    result
        .problem()
        .ifPresent(problem -> DeletionOutput.error(problem.code(), problem.message(), json));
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
