package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.Write;
import dev.tidelog.cli.frame.Count;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compact",
    description = "Merge small files. The rows stay the same.",
    footer = {
      "  tidelog compact sales",
      "  tidelog compact events --where \"at_day = '2025-06-01'\" --dry-run"
    })
final class CompactCommand extends TableCommand {
  @Mixin private final Where where = new Where();

  @Option(
      names = "--target-size",
      paramLabel = "BYTES",
      converter = Count.class,
      description = "The file size to aim for. Default: 134217728.")
  private @Nullable Long targetSize;

  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location, dryRun)) {
      Write write =
          targetSize == null ? dryRun.write(table) : dryRun.write(table).targetFileSize(targetSize);
      WriteResult result = write.compact(where.filter(session).orElse(Filter.all()));
      return new WriteOutput(session, table, result).ofData(result.rowsAdded());
    }
  }
}
