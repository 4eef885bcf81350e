package dev.tidelog.cli.reading;

import dev.tidelog.Scan;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.AsOf;
import dev.tidelog.cli.frame.Count;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.NameList;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.cli.output.RowOutput;
import dev.tidelog.data.Rows;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "read",
    description = "Print or save a table's rows, now or as of a version or time.",
    footer = {
      "  tidelog read sales --limit 20",
      "  tidelog read sales --at '2025-06-03 09:00' --zone Europe/Oslo --where \"city = 'Oslo'\"",
      "  tidelog read sales --columns id,amount --output sales.parquet"
    })
final class ReadCommand extends TableCommand {
  @Mixin private final AsOf asOf = new AsOf();

  @Option(
      names = "--columns",
      paramLabel = "A,B",
      description = "Only these columns, in this order.")
  private List<String> columns = new ArrayList<>();

  @Mixin private final Where where = new Where();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Count.class,
      description = "At most this many rows.")
  private long limit = Long.MAX_VALUE;

  @Mixin private final RowOutput output = new RowOutput();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.open(location)) {
      Snapshot snapshot = asOf.snapshot(table, session);
      Scan scan = where.narrow(snapshot.scan(), session).limit(limit);
      if (!columns.isEmpty()) {
        scan = scan.select(NameList.split(columns, snapshot.schema().names()));
      }
      try (Rows rows = scan.rows()) {
        output.deliver(rows, session, json -> json.put("version", snapshot.version()));
      }
    }
    return Exit.DONE;
  }
}
