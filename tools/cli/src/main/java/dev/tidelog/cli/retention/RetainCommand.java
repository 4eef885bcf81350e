package dev.tidelog.cli.retention;

import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "retain",
    description = "Drop expired partitions, by the stored policy or by the one given here.",
    footer = {
      "  tidelog retain /data/t --dry-run",
      "  tidelog retain /data/t --count 30 --granularity day --time-zone America/Los_Angeles"
    })
public final class RetainCommand extends TableCommand {
  @Option(names = "--count", paramLabel = "N", description = "The whole periods to keep.")
  private @Nullable Integer count;

  @Option(names = "--granularity", paramLabel = "G", description = "hour, day, month or year.")
  private @Nullable String granularity;

  @Option(
      names = "--time-zone",
      paramLabel = "Z",
      description = "An IANA id or an offset. The default is UTC.")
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

  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Optional<RetentionPolicy> policy = policy();
    try (Table table = session.openToChange(location, dryRun)) {
      Retention retention = Retention.of(table);
      RetentionReport report =
          dryRun.isRequested()
              ? policy.map(retention::plan).orElseGet(retention::plan)
              : policy.map(retention::run).orElseGet(retention::run);
      session.report(
          json -> RetentionOutput.json(report, json.put("dryRun", dryRun.isRequested())),
          text -> RetentionOutput.text(report, dryRun, text));
      return Exit.DONE;
    }
  }

  private Optional<RetentionPolicy> policy() {
    if (Stream.of(count, granularity, zone, column, columns, pattern).allMatch(Objects::isNull)) {
      return Optional.empty();
    }
    if (count == null || granularity == null) {
      throw new UsageException(
          "A policy given by flags needs both --count and --granularity. Leave them all out to run the stored policy.");
    }
    if (column != null && columns != null) {
      throw new UsageException("Give --column or --columns, not both.");
    }
    RetentionPolicy policy = RetentionPolicy.keep(count, Granularity.parse(granularity));
    policy = zone == null ? policy : policy.inZone(zone);
    policy = column == null ? policy : policy.onColumn(column);
    policy = columns == null ? policy : policy.onColumns(columns);
    return Optional.of(pattern == null ? policy : policy.withPattern(pattern));
  }
}
