package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.Write;
import dev.tidelog.cli.frame.Count;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.NameList;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compact",
    description = "Merge small files. The rows stay the same.",
    footer = {
      "  tidelog compact sales",
      "  tidelog compact sales --cluster-by customer,day",
      "  tidelog compact events --where \"at_day = '2025-06-01'\" --dry-run"
    })
public final class CompactCommand extends TableCommand {
  @Mixin private final Where where = new Where();

  @Option(
      names = "--target-size",
      paramLabel = "BYTES",
      converter = Count.class,
      description = "The file size to aim for. Default: delta.targetFileSize, or 134217728.")
  private @Nullable Long targetSize;

  @Option(
      names = "--cluster-by",
      paramLabel = "A,B",
      description =
          "Sort the rows by these columns, so that filters on them skip files. Default: the table's.")
  private List<String> clusterBy = new ArrayList<>();

  @Mixin private final ApplicationOptions application = new ApplicationOptions();
  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location, dryRun)) {
      Write write = application.applyTo(note.applyTo(dryRun.write(table)));
      WriteResult result =
          (targetSize == null ? write : write.targetFileSize(targetSize))
              .clustering(
                  where.filter(session).orElse(Filter.all()), NameList.split(clusterBy, List.of()))
              .commit();
      return new WriteOutput(session, table, result).ofData(result.rowsAdded());
    }
  }
}
