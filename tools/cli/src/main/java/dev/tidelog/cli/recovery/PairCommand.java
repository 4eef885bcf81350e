package dev.tidelog.cli.recovery;

import dev.tidelog.Replication;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import picocli.CommandLine.Parameters;

/** A command whose arguments are a source and its replica. */
abstract class PairCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "The source's path or URI. It is only read.")
  private String source = "";

  @Parameters(index = "1", paramLabel = "REPLICA", description = "The replica's path or URI.")
  private String replica = "";

  Replication replication(Session session) {
    return Replication.between(source, replica, session.tableOptions());
  }
}
