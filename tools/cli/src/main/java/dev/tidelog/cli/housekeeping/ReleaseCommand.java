package dev.tidelog.cli.housekeeping;

import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "release",
    description = "Remove the hold of a follower that will not come back.",
    footer = "  tidelog release sales billing")
final class ReleaseCommand extends TableCommand {
  @Parameters(
      index = "1",
      paramLabel = "NAME",
      description = "The hold's name, as describe shows it.")
  private String name = "";

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location)) {
      TableFollower.release(table, name);
    }
    session.report(
        json -> json.put("released", name), text -> text.line("Released the hold " + name + "."));
    return Exit.DONE;
  }
}
