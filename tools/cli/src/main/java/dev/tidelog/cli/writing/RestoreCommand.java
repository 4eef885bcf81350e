package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.AsOf;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.history.WriteResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "restore",
    description = "Make an earlier version current again, in a new commit.",
    footer = {
      "  tidelog restore sales --version 12 --dry-run",
      "  tidelog restore sales --at '2h ago'"
    })
final class RestoreCommand extends TableCommand {
  @Mixin private final AsOf asOf = new AsOf();
  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    if (!asOf.isGiven()) {
      throw new UsageException("Say what to restore, with --version, --at or --pin.");
    }
    try (Table table = session.openToChange(location, dryRun)) {
      WriteResult result = note.applyTo(dryRun.write(table)).restore(asOf.snapshot(table, session));
      return new WriteOutput(session, table, result).ofData(result.rowsAdded());
    }
  }
}
