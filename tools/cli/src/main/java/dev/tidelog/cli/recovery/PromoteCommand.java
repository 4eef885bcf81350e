package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "promote",
    description = "Make a replica a table of its own, which takes commits.",
    footer = "  tidelog promote s3a://backup/sales")
final class PromoteCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "REPLICA", description = "The replica's path or URI.")
  private String replica = "";

  @Override
  protected Exit run(Session session) {
    session.requirePlausibleNow();
    Optional<String> source;
    try (Table table = session.open(replica)) {
      source = table.replicaOf();
    }
    long version = Recovery.at(replica, session.tableOptions()).promote();
    session.report(
        json -> json.put("version", version).put("promotedFrom", source),
        text ->
            text.line(
                source.isPresent()
                    ? "The table is its own at version " + version + ", and takes commits."
                    : "The table is no replica, so nothing changed. It is at version "
                        + version
                        + "."));
    return Exit.DONE;
  }
}
