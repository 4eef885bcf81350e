package dev.tidelog.spark;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.work.TaskRunner;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "vacuum",
    description =
        "Delete data files that no recent or pinned version needs. Executors list and delete, and the driver plans.")
final class VacuumStep extends Step {
  @Parameters(index = "0", paramLabel = "TABLE")
  private String location = "";

  @Option(
      names = "--retain",
      paramLabel = "DURATION",
      description = "Keep the versions of this window, instead of the table's.")
  private @Nullable Duration retain;

  @Option(names = "--force", description = "Allow a window that is shorter than the table's.")
  private boolean force;

  @Option(names = "--dry-run", description = "List the plan, and change nothing.")
  private boolean dryRun;

  VacuumStep(Supplier<SparkSession> session) {
    super(session);
  }

  @Override
  int run(SparkSession spark) {
    return onTables(spark, location, this::vacuum);
  }

  private Report vacuum(Table table, TaskRunner runner) {
    VacuumWindow window = VacuumWindow.ofTable();
    if (retain != null) {
      window = force ? VacuumWindow.forced(retain) : VacuumWindow.of(retain);
    }
    Maintenance maintenance = Maintenance.of(table).withRunner(runner);
    DeletionReport deletion = dryRun ? maintenance.planVacuum(window) : maintenance.vacuum(window);
    Report report =
        new Report(deletion.failed().isEmpty() ? Report.DONE : Report.FAILED)
            .add("files", deletion.deleted().size())
            .add("bytes", deletion.bytes())
            .add("earliestVersion", deletion.earliestVersion());
    if (dryRun) {
      deletion.deleted().forEach(path -> report.add("wouldDelete", path));
    }
    deletion
        .failed()
        .forEach(file -> report.add("failed", file.path() + " (" + file.reason() + ")"));
    return report;
  }
}
