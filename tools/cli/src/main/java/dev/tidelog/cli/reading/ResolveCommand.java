package dev.tidelog.cli.reading;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "resolve",
    description = "Find the version that held at a time.",
    footer = {
      "  tidelog resolve sales --at '2025-06-03 09:00' --zone Europe/Oslo",
      "  tidelog resolve sales --at '3h ago' --after --json"
    })
final class ResolveCommand extends TableCommand {
  @Option(
      names = "--at",
      required = true,
      paramLabel = "TIME",
      description = "The time to look up.")
  private String at = "";

  @Option(
      names = "--or-latest",
      description = "Take a time after the last commit as the latest version.")
  private boolean orLatest;

  @Option(names = "--after", description = "Find the first version at or after the time instead.")
  private boolean after;

  @Override
  protected Exit run(Session session) {
    Instant time = session.time("--at", at);
    try (Table table = session.open(location)) {
      CommitTime found = table.resolve(time, bound());
      session.report(
          json -> TimeJson.put(found, json),
          text ->
              text.line(
                  "Version "
                      + found.version()
                      + ", committed "
                      + text.time(found.timestamp())
                      + " ("
                      + found.timestampSource()
                      + ")"));
    }
    return Exit.DONE;
  }

  private TimeBound bound() {
    if (after) {
      return orLatest ? TimeBound.AT_OR_AFTER_OR_LATEST : TimeBound.AT_OR_AFTER;
    }
    return orLatest ? TimeBound.AT_OR_BEFORE_OR_LATEST : TimeBound.AT_OR_BEFORE;
  }
}
