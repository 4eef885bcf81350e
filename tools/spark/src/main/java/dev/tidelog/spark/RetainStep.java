package dev.tidelog.spark;

import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "retain",
    aliases = "retention",
    description = "Drop expired partitions by the stored policy, or by the one given.")
final class RetainStep extends Step {
  @Parameters(index = "0", paramLabel = "TABLE")
  private String location = "";

  @Option(names = "--count", paramLabel = "N", description = "The whole periods to keep.")
  private @Nullable Integer count;

  @Option(names = "--granularity", paramLabel = "G", description = "hour, day, month or year.")
  private @Nullable String granularity;

  @Option(
      names = {"--timeZone", "--time-zone"},
      paramLabel = "Z",
      description = "An IANA id or an offset. The default is UTC, never the session's zone.")
  private @Nullable String zone;

  @Option(
      names = "--column",
      paramLabel = "C",
      description = "The partition column. It is needed wherever there is a doubt.")
  private @Nullable String column;

  @Option(
      names = "--columns",
      paramLabel = "C",
      split = ",",
      description = "Columns that name a period together, such as year,month,day or date,hour.")
  private @Nullable List<String> columns;

  @Option(
      names = "--pattern",
      paramLabel = "P",
      description = "The pattern of its labels, such as MM-dd-yyyy.")
  private @Nullable String pattern;

  @Option(names = "--dry-run", description = "Report the plan, and change nothing.")
  private boolean dryRun;

  RetainStep(Supplier<SparkSession> session) {
    super(session);
  }

  @Override
  int run(SparkSession spark) {
    Optional<RetentionPolicy> given = givenPolicy();
    if (recursive && given.isPresent()) {
      throw wrongUsage(
          "With --recursive each table runs its stored policy. Leave the policy options out.");
    }
    return onTables(spark, location, (table, runner) -> retain(table, given));
  }

  private Report retain(Table table, Optional<RetentionPolicy> given) {
    Retention retention = Retention.of(table);
    Report report = new Report(Report.DONE);
    if (recursive && retention.policy().isEmpty()) {
      return report.add("policy", "none");
    }
    RetentionReport run =
        dryRun
            ? given.map(retention::plan).orElseGet(retention::plan)
            : given.map(retention::run).orElseGet(retention::run);
    report
        .add("policy", run.policy())
        .add("column", run.policy().column().orElseThrow())
        .add("boundary", DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(run.boundaryInZone()))
        .add("version", run.version())
        .add("files", run.dropped().size())
        .add("bytes", run.bytes());
    run.partitions().forEach(partition -> report.add(dryRun ? "wouldDrop" : "dropped", partition));
    run.skipped().forEach(file -> report.add("skipped", file.path() + " (" + file.reason() + ")"));
    return report;
  }

  private Optional<RetentionPolicy> givenPolicy() {
    if (Stream.of(count, granularity, zone, column, columns, pattern).allMatch(Objects::isNull)) {
      return Optional.empty();
    }
    if (count == null || granularity == null) {
      throw wrongUsage(
          "Give both --count and --granularity, or no policy option to run the stored policy.");
    }
    if (column != null && columns != null) {
      throw wrongUsage("Give --column or --columns, not both.");
    }
    RetentionPolicy policy = RetentionPolicy.keep(count, Granularity.parse(granularity));
    policy = zone == null ? policy : policy.inZone(zone);
    policy = column == null ? policy : policy.onColumn(column);
    policy = columns == null ? policy : policy.onColumns(columns);
    return Optional.of(pattern == null ? policy : policy.withPattern(pattern));
  }
}
