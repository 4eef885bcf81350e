package dev.tidelog.cli.writing;

import dev.tidelog.Snapshot;
import dev.tidelog.Write;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.history.WriteResult;
import dev.tidelog.ingest.InputFiles;
import picocli.CommandLine.Command;

@Command(
    name = "append",
    description = "Add the rows of CSV, JSON Lines or Parquet files; creates the table if needed.",
    footer = {
      "  tidelog append sales january.csv february.csv.gz",
      "  tidelog append events events.jsonl --partition-by 'day(at)'",
      "  export-orders | tidelog append orders - --app-id nightly --app-version 42"
    })
final class AppendCommand extends LoadCommand {
  @Override
  boolean isDryRun() {
    return false;
  }

  @Override
  boolean mayCreate() {
    return true;
  }

  @Override
  WriteResult load(InputFiles files, Snapshot table, Write write, Session session) {
    definition.requireTrueOf(table);
    return write.append(files.into(table.schema()));
  }
}
