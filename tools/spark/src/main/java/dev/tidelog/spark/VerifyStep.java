package dev.tidelog.spark;

import dev.tidelog.Replication;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Judge a replica against its source, and exit 1 if it has an error.")
final class VerifyStep extends Step {
  @Parameters(index = "0", paramLabel = "SOURCE")
  private String source = "";

  @Parameters(index = "1", paramLabel = "REPLICA")
  private String replica = "";

  @Option(
      names = "--deep",
      description = "Have the executors read every file, and compare its content.")
  private boolean deep;

  @Option(
      names = "--max-lag",
      paramLabel = "DURATION",
      description = "Count a greater lag as an error.")
  private @Nullable Duration maxLag;

  @Option(
      names = "--max-rpo",
      paramLabel = "DURATION",
      description = "Count it as an error if the oldest commit that the replica lacks is older.")
  private @Nullable Duration maxRpo;

  @Option(names = "--log-only", description = "Judge the logs alone, whatever --deep says.")
  private boolean logOnly;

  VerifyStep(Supplier<SparkSession> session) {
    super(session);
  }

  @Override
  int run(SparkSession spark) {
    Replication replication = replication(spark, source, replica);
    replication = maxRpo == null ? replication : replication.withMaxRpo(maxRpo);
    Depth depth = logOnly ? Depth.LOG : deep ? Depth.CONTENT : Depth.SIZE;
    if (recursive) {
      WarehouseReplication each = each(replication);
      return print(
          maxLag == null ? each.verify(depth) : each.verify(depth, maxLag), VerifyStep::describe);
    }
    return print(
        describe(maxLag == null ? replication.verify(depth) : replication.verify(depth, maxLag)));
  }

  private static Report describe(VerifyReport verdict) {
    Report report =
        new Report(verdict.isOk() ? Report.DONE : Report.NO)
            .add("ok", verdict.isOk())
            .add(
                "safeVersion",
                verdict.safeVersion().isPresent() ? verdict.safeVersion().getAsLong() : "none")
            .add("readableVersions", verdict.readableVersions())
            .add("lagVersions", verdict.lagVersions())
            .add("lagMillis", verdict.lag().toMillis())
            .add("rpoMillis", verdict.rpo().toMillis());
    verdict.findings().forEach(report::add);
    return report;
  }
}
