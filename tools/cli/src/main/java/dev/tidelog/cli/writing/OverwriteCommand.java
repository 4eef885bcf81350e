package dev.tidelog.cli.writing;

import dev.tidelog.Snapshot;
import dev.tidelog.Write;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.ingest.InputFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "overwrite",
    description = "Replace all rows, or those that match, with the rows of files.",
    footer = {
      "  tidelog overwrite sales corrected.csv --where \"day = '2025-06-01'\"",
      "  tidelog overwrite sales new-layout.csv --replace-schema --partition-by city"
    })
final class OverwriteCommand extends LoadCommand {
  @Mixin private final Where where = new Where();

  @Option(
      names = {"--replace-schema", "--overwrite-schema"},
      description =
          "Replace the columns and partitioning too, as if the table were new. The history stays.")
  private boolean replaceSchema;

  @Option(
      names = "--partitions",
      description = "Replace just the partitions for which the files have rows.")
  private boolean partitions;

  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  boolean isDryRun() {
    return dryRun.isRequested();
  }

  @Override
  boolean mayCreate() {
    return !isDryRun() && !where.isGiven();
  }

  @Override
  WriteResult load(InputFiles files, Snapshot table, Write write, Session session) {
    if (partitions && (replaceSchema || where.isGiven())) {
      throw new UsageException(
          "--partitions chooses what to replace, so it cannot go with --where or --replace-schema.");
    }
    if (!replaceSchema) {
      definition.requireTrueOf(table);
      if (partitions) {
        return write.overwritePartitions(files.into(table.schema()));
      }
      Filter replaced = where.filter(session).orElse(Filter.all());
      return write.overwrite(files.into(table.schema()), replaced);
    }
    if (where.isGiven()) {
      throw new UsageException(
          "--replace-schema replaces every row, so it cannot go with --where.");
    }
    try (Rows rows = rowsOfNewTable(files)) {
      return write.replace(definition.definition(schemaOfNewTable(rows)), rows);
    }
  }
}
