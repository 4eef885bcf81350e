package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.AsOf;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "pin",
    description = "Name a version, and keep it readable until it is unpinned.",
    footer = {"tidelog pin trips audit --version 6", "tidelog read trips --pin audit"})
final class PinCommand extends TableCommand {
  @Parameters(index = "1", paramLabel = "NAME", description = "The pin's name.")
  private String name = "";

  @Mixin private AsOf asOf = new AsOf();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location)) {
      Snapshot pinned = asOf.snapshot(table, session);
      long version = Maintenance.of(table).pin(name, pinned);
      session.report(
          json ->
              json.put("version", version).put("name", name).put("pinnedVersion", pinned.version()),
          text ->
              text.line(
                  "Pinned version "
                      + pinned.version()
                      + " as '"
                      + name
                      + "'. Other engines' vacuum and cleanup ignore pins."));
      return Exit.DONE;
    }
  }
}
