package dev.tidelog.cli.housekeeping;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "unpin",
    description = "Release a pin, so that its version can expire.",
    footer = "tidelog unpin trips audit")
final class UnpinCommand extends TableCommand {
  @Parameters(index = "1", paramLabel = "NAME", description = "The pin's name.")
  private String name = "";

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location)) {
      long version = Maintenance.of(table).unpin(name);
      session.report(
          json -> json.put("version", version).put("name", name),
          text ->
              text.line(
                  "Released the pin '" + name + "'. The table is at version " + version + "."));
      return Exit.DONE;
    }
  }
}
