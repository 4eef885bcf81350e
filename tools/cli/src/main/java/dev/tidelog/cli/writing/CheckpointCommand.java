package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import picocli.CommandLine.Command;

@Command(
    name = "checkpoint",
    description = "Write a checkpoint of the latest version, so that it opens faster.",
    footer = "  tidelog checkpoint sales")
public final class CheckpointCommand extends TableCommand {
  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location)) {
      long version = table.checkpoint();
      session.report(
          json -> json.put("version", version),
          text -> text.line("Version " + version + " has a checkpoint."));
    }
    return Exit.DONE;
  }
}
