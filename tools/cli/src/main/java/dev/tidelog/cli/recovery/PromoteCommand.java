package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.Warehouse;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.PromotionReport;
import dev.tidelog.recovery.TableResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "promote",
    description = "Name what a replica lacks, and make it a table of its own.",
    footer = {
      "  tidelog promote s3a://backup/sales",
      "  tidelog promote s3a://backup --recursive   # none, if one is damaged, without --force"
    })
final class PromoteCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "REPLICA", description = "The replica's path or URI.")
  private String replica = "";

  @Mixin private Recursive recursive = new Recursive();
  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Recovery recovery = RecoveryCommands.toChange(session, replica, dryRun);
    if (recursive.isRequested()) {
      Warehouse warehouse = recursive.warehouse(replica, session.tableOptions());
      List<TableResult<PromotionReport>> results =
          dryRun.isRequested()
              ? warehouse.planPromotion()
              : session.isForced() ? warehouse.promoteDespiteDamage() : warehouse.promote();
      return Recursive.print(
          session,
          results.stream()
              .map(
                  result ->
                      result.map(
                          report -> report(report, FindingsOutput.warnings(report.findings()))))
              .toList());
    }
    Optional<String> source;
    try (Table table = session.open(replica)) {
      source = table.replicaOf();
    }
    List<Finding> faults = new ArrayList<>();
    long version =
        recovery.promote(
            found -> {
              FindingsOutput.warn(found, session);
              faults.addAll(found);
            });
    return report(new PromotionReport(version, source, faults), List.of()).print(session);
  }

  private TableReport report(PromotionReport report, List<String> warnings) {
    return TableReport.done(
        report.promotedFrom().isPresent()
            ? promoted(report.version())
            : "The table is no replica, so nothing changed. It is at version "
                + report.version()
                + ".",
        json ->
            FindingsOutput.put(
                report.findings(),
                json.put("version", report.version()).put("promotedFrom", report.promotedFrom())),
        warnings);
  }

  private String promoted(long version) {
    return dryRun.isRequested()
        ? "The table would be its own at version " + version + "."
        : "The table is its own at version " + version + ", and takes commits.";
  }
}
