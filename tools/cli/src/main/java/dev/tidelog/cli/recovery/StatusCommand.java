package dev.tidelog.cli.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.Warehouse;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.recovery.TableStatus;
import dev.tidelog.recovery.WarehouseStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Show how much would be lost if the source died now. It needs only the replica.",
    footer = {
      "  tidelog status s3a://backup --recursive --max-rpo 15m",
      "  tidelog status s3a://backup --recursive --format prometheus > tidelog.prom",
      "  tidelog status s3a://backup --recursive --html status.html"
    })
final class StatusCommand extends Subcommand {
  private enum Format {
    TABLE,
    PROMETHEUS
  }

  @Parameters(
      index = "0",
      paramLabel = "TABLE|WAREHOUSE",
      description = "A replica, or a folder of them.")
  private String location = "";

  @Option(
      names = "--max-rpo",
      paramLabel = "DURATION",
      description =
          "Fail unless each table is a replica that was known to be current this recently.")
  private @Nullable Duration maxRpo;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table, the default, or prometheus.")
  private Format format = Format.TABLE;

  @Mixin private Page page = new Page();
  @Mixin private Recursive recursive = new Recursive();

  @Override
  protected Exit run(Session session) {
    if (format == Format.PROMETHEUS && session.isJson()) {
      throw new UsageException("--format prometheus and --json do not go together.");
    }
    Warehouse warehouse = recursive.warehouse(location, session.tableOptions());
    WarehouseStatus status = maxRpo == null ? warehouse.status() : warehouse.status(maxRpo);
    page.write(() -> status.toHtml(CommandWords::of));
    List<TableResult<TableStatus>> tables = status.tables();
    if (format == Format.PROMETHEUS) {
      session.print(out -> out.write(status.toPrometheus().getBytes(UTF_8)));
      tables.forEach(
          table ->
              table
                  .failure()
                  .ifPresent(failure -> Recursive.printFailure(session, table.table(), failure)));
      return status.isOk()
          ? Exit.DONE
          : tables.stream().anyMatch(table -> table.failure().isPresent()) ? Exit.FAILED : Exit.NO;
    } else if (!recursive.isRequested() && tables.get(0).table().equals(".")) {
      return report(tables.get(0).orElseThrow(), session).print(session);
    }
    return Recursive.print(
        session, tables.stream().map(table -> table.map(known -> report(known, session))).toList());
  }

  private static TableReport report(TableStatus status, Session session) {
    String role = status.replicaOf().isPresent() ? "replica" : "primary";
    String point =
        status
            .rpo()
            .map(age -> "current " + Units.duration(age) + " ago")
            .orElse(
                status.replicaOf().isPresent() ? "not known to be current" : "no recovery point");
    String summary =
        (status.isOk() ? "" : "NOT OK: ")
            + role
            + (status.isAppendOnly() ? " (append-only)" : "")
            + ", version "
            + status.latest().version()
            + " of "
            + Text.time(status.latest().timestamp(), session.zone())
            + ", "
            + point;
    return new TableReport(
        status.isOk() ? Exit.DONE : Exit.NO,
        summary,
        json ->
            FindingsOutput.put(
                status.findings(),
                json.put("ok", status.isOk())
                    .put("role", role)
                    .put("version", status.latest().version())
                    .put("timestampMillis", status.latest().timestamp().toEpochMilli())
                    .put("rpoMillis", status.rpo().map(Duration::toMillis))
                    .put("recoveryPointMillis", status.recoveryPoint().map(Instant::toEpochMilli))
                    .put("source", status.replicaOf())
                    .put("appendOnly", status.isAppendOnly())),
        text -> FindingsOutput.print(status.findings(), text.line(summary)),
        List.of());
  }
}
