package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.housekeeping.VacuumWindow;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "vacuum",
    description = "Delete data files that no recent or pinned version needs.",
    footer = {"tidelog vacuum trips --dry-run", "tidelog vacuum trips --retain 30d"})
final class VacuumCommand extends TableCommand {
  @Option(
      names = "--retain",
      paramLabel = "DURATION",
      description =
          "Keep the versions of this window. The default is the table's setting, and less needs --force.")
  private @Nullable Duration retain;

  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    VacuumWindow window = VacuumWindow.ofTable();
    if (retain != null) {
      window = session.isForced() ? VacuumWindow.forced(retain) : VacuumWindow.of(retain);
    }
    try (Table table = session.openToChange(location, dryRun)) {
      Maintenance maintenance = Maintenance.of(table);
      return DeletionOutput.print(
          dryRun.isRequested() ? maintenance.planVacuum(window) : maintenance.vacuum(window),
          dryRun,
          session);
    }
  }
}
