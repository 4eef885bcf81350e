package dev.tidelog.cli.writing;

import dev.tidelog.ChangeResult;
import dev.tidelog.Table;
import dev.tidelog.Upsert;
import dev.tidelog.Write;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.NameList;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.filter.Filter;
import dev.tidelog.ingest.InputFiles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "upsert",
    description = "Insert, update and delete rows by key, from CSV, JSON Lines or Parquet files.",
    footer = {
      "  tidelog upsert customers corrections.csv --key id --dry-run",
      "  tidelog upsert orders events.jsonl --key shop,id --latest-by lsn --delete-when \"op = 'd'\""
    })
final class UpsertCommand extends TableCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "CSV, JSON Lines, Parquet or a folder of Parquet; text may be gzipped. - is standard input.")
  private List<String> arguments = new ArrayList<>();

  @Option(
      names = "--key",
      required = true,
      paramLabel = "A,B",
      description = "The columns that identify a row.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--latest-by",
      paramLabel = "COLUMN",
      description = "For each key the highest value wins, also against the stored row.")
  private @Nullable String latestBy;

  @Option(
      names = "--delete-when",
      paramLabel = "PREDICATE",
      description = "A row that matches deletes its key. The table need not have these columns.")
  private @Nullable String deleteWhen;

  @Mixin private final ApplicationOptions application = new ApplicationOptions();
  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();
  @Mixin private final InputFlags input = new InputFlags();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location, dryRun);
        InputFiles files = input.openWithAllColumns(arguments, session)) {
      Write write = application.applyTo(note.applyTo(dryRun.write(table)));
      Upsert upsert =
          (input.mergeSchema ? write.mergeSchema() : write)
              .upsert(() -> files.into(InputFlags.ofSource(table.latest().schema())))
              .key(NameList.split(keys, table.latest().schema().names()));
      upsert = latestBy == null ? upsert : upsert.latestBy(latestBy);
      upsert =
          deleteWhen == null ? upsert : upsert.deleteWhen(Filter.parse(deleteWhen, session.zone()));
      ChangeResult result = (input.ignoreExtraColumns ? upsert.ignoreExtraColumns() : upsert).run();
      return new WriteOutput(session, table, result.write()).ofChange(result);
    }
  }
}
