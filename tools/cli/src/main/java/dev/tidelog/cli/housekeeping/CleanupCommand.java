package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "cleanup",
    description = "Delete log files that have expired by commit time.",
    footer = {"tidelog cleanup trips --dry-run", "tidelog cleanup trips"})
final class CleanupCommand extends TableCommand {
  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location, dryRun)) {
      Maintenance maintenance = Maintenance.of(table);
      return DeletionOutput.print(
          dryRun.isRequested() ? maintenance.planCleanup() : maintenance.cleanup(),
          dryRun,
          session);
    }
  }
}
