package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.text.Units;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import dev.tidelog.work.Operation;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "convert",
    description = "Make a folder of Parquet files a table, without touching the files.",
    footer = {
      "  tidelog convert exports/sales",
      "  tidelog convert exports/events --partition-by 'day date, city string' --dry-run"
    })
final class ConvertCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FOLDER", description = "The folder's path or URI.")
  private String location = "";

  @Option(
      names = "--partition-by",
      paramLabel = "COLUMNS",
      description = "The columns that folders such as day=2024-01-31 stand for, with their types.")
  private List<String> partitionBy = new ArrayList<>();

  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Schema partitions =
        partitionBy.isEmpty() ? Schema.of() : Schema.parse(String.join(", ", partitionBy));
    Operation<WriteResult> conversion =
        Table.converting(location, partitions, session.tableOptions());
    if (dryRun.isRequested()) {
      WriteResult plan = conversion.preview();
      session.report(
          json ->
              json.put("version", plan.version())
                  .put("committed", false)
                  .put("outcome", "preview")
                  .put("rows", plan.rowsAdded())
                  .put("rowsAdded", plan.rowsAdded())
                  .put("filesAdded", plan.filesAdded()),
          text ->
              text.line(
                  "Dry run: the table would have %s in %s. Nothing was changed."
                      .formatted(
                          Units.count(plan.rowsAdded(), "row"),
                          Units.count(plan.filesAdded(), "file"))));
      return Exit.DONE;
    }
    session.requirePlausibleNow();
    WriteResult result = conversion.commit();
    return new WriteOutput(session, result, result.commit().orElseThrow().timestamp())
        .ofData(result.rowsAdded());
  }
}
