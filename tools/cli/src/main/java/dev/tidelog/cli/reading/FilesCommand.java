package dev.tidelog.cli.reading;

import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.AsOf;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "files",
    description = "List the data files of a version, or those that a condition can match.",
    footer = {
      "  tidelog files sales",
      "  tidelog files sales --version 3 --where \"day >= '2025-06-01'\" --json"
    })
final class FilesCommand extends TableCommand {
  @Mixin private final AsOf asOf = new AsOf();
  @Mixin private final Where where = new Where();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.open(location)) {
      Snapshot snapshot = asOf.snapshot(table, session);
      try (Stream<DataFile> stream = where.narrow(snapshot.scan(), session).files()) {
        Iterator<DataFile> files = stream.iterator();
        session.report(
            json ->
                json.put("version", snapshot.version())
                    .objects("files", () -> files, FilesCommand::put),
            text -> print(() -> files, snapshot.partitionColumns(), text));
      }
    }
    return Exit.DONE;
  }

  private static void put(DataFile file, JsonMembers json) {
    json.put("path", file.path())
        .put("size", file.size())
        .put("partitionValues", file.partitionValues());
    if (file.deletedRows() > 0) {
      json.put("deletedRows", file.deletedRows());
    }
  }

  private static void print(Iterable<DataFile> files, List<String> partitionColumns, Text text) {
    List<String> headings = new ArrayList<>(partitionColumns);
    headings.addAll(List.of("size", "path"));
    text.table(
        headings,
        files,
        file -> {
          List<String> cells = new ArrayList<>();
          file.partitionValues().values().forEach(value -> cells.add(String.valueOf(value)));
          cells.addAll(List.of(Units.bytes(file.size()), file.path()));
          return cells;
        });
  }
}
