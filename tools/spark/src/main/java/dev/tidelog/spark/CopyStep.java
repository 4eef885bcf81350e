package dev.tidelog.spark;

import dev.tidelog.Replication;
import dev.tidelog.recovery.CopyReport;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "copy",
    description =
        "Bring a replica up to date. Executors copy the files, and the driver publishes the commits.")
final class CopyStep extends Step {
  @Parameters(index = "0", paramLabel = "SOURCE")
  private String source = "";

  @Parameters(index = "1", paramLabel = "REPLICA")
  private String replica = "";

  @Option(
      names = "--prune",
      description = "Also delete what the source has cleaned up and vacuumed.")
  private boolean prune;

  @Option(names = "--resync", description = "Set a forked replica's own versions aside.")
  private boolean resync;

  @Option(names = "--dry-run", description = "Report the plan, and change nothing.")
  private boolean dryRun;

  CopyStep(Supplier<SparkSession> session) {
    super(session);
  }

  @Override
  int run(SparkSession spark) {
    Replication replication = replication(spark, source, replica);
    replication = prune ? replication.withPrune() : replication;
    replication = resync ? replication.withResync() : replication;
    CopyReport report = dryRun ? replication.plan() : replication.copy();
    print("version", report.version());
    print("filesCopied", report.filesCopied());
    print("bytesCopied", report.bytesCopied());
    report.pruned().forEach(path -> print("pruned", path));
    report.setAside().forEach(path -> print("setAside", path));
    report.warnings().forEach(this::print);
    return DONE;
  }
}
