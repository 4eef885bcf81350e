package dev.tidelog.spark;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.housekeeping.VacuumWindow;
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
        "Delete data files that no recent or pinned version needs. The driver plans, and executors delete.")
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
    VacuumWindow window = VacuumWindow.ofTable();
    if (retain != null) {
      window = force ? VacuumWindow.forced(retain) : VacuumWindow.of(retain);
    }
    try (Table table = open(spark, location)) {
      Maintenance maintenance = Maintenance.of(table).withRunner(SparkRunner.on(spark));
      DeletionReport report = dryRun ? maintenance.planVacuum(window) : maintenance.vacuum(window);
      print("files", report.deleted().size());
      print("bytes", report.bytes());
      print("earliestVersion", report.earliestVersion());
      if (dryRun) {
        report.deleted().forEach(path -> print("wouldDelete", path));
      }
      report.failed().forEach(file -> print("failed", file.path() + " (" + file.reason() + ")"));
      return report.failed().isEmpty() ? DONE : FAILED;
    }
  }
}
