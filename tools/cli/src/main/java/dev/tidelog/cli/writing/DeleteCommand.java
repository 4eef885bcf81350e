package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "delete",
    description = "Delete the rows that match a condition.",
    footer = {
      "  tidelog delete sales --where \"city = 'Bergen'\" --dry-run",
      "  tidelog delete sales --where 'id IN (17, 18)'"
    })
final class DeleteCommand extends TableCommand {
  @Mixin private final Where where = new Where();
  @Mixin private final ApplicationOptions application = new ApplicationOptions();
  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Filter filter =
        where
            .filter(session)
            .orElseThrow(
                () ->
                    new UsageException(
                        "Say which rows to delete with --where. For all of them, pass --where true."));
    try (Table table = session.openToChange(location, dryRun)) {
      WriteResult result = application.applyTo(note.applyTo(dryRun.write(table))).delete(filter);
      return new WriteOutput(session, table, result).ofData(result.rowsRemoved());
    }
  }
}
