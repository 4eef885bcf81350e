package dev.tidelog.spark;

import dev.tidelog.Replication;
import dev.tidelog.recovery.CopyReport;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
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

  @Option(
      names = "--prune-after",
      paramLabel = "DURATION",
      description = "Prune, but only what has been gone from the source for this long.")
  private @Nullable Duration pruneAfter;

  @Option(
      names = "--append-only",
      description = "From now on, let no copy or repair replace a commit or a file in the replica.")
  private boolean appendOnly;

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
    replication = pruneAfter != null ? replication.withPruneAfter(pruneAfter) : replication;
    replication = appendOnly ? replication.withAppendOnly() : replication;
    replication = resync ? replication.withResync() : replication;
    return recursive
        ? print(dryRun ? each(replication).plan() : each(replication).copy(), CopyStep::describe)
        : print(describe(dryRun ? replication.plan() : replication.copy()));
  }

  private static Report describe(CopyReport copy) {
    Report report =
        new Report(Report.DONE)
            .add("version", copy.version())
            .add("filesCopied", copy.filesCopied())
            .add("bytesCopied", copy.bytesCopied());
    copy.pruned().forEach(path -> report.add("pruned", path));
    copy.setAside().forEach(path -> report.add("setAside", path));
    copy.warnings().forEach(report::add);
    return report;
  }
}
