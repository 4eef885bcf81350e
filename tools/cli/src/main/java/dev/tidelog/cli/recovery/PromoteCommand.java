package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.recovery.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "promote",
    description = "Name what a replica lacks, and make it a table of its own.",
    footer = "  tidelog promote s3a://backup/sales")
final class PromoteCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "REPLICA", description = "The replica's path or URI.")
  private String replica = "";

  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Recovery recovery = RecoveryCommands.toChange(session, replica, dryRun);
    Optional<String> source;
    try (Table table = session.open(replica)) {
      source = table.replicaOf();
    }
    List<Finding> faults = new ArrayList<>();
    long version =
        recovery.promote(
            found -> {
              FindingsOutput.warn(found, session);
              faults.addAll(found);
            });
    session.report(
        json ->
            FindingsOutput.put(faults, json.put("version", version).put("promotedFrom", source)),
        text ->
            text.line(
                source.isPresent()
                    ? promoted(version)
                    : "The table is no replica, so nothing changed. It is at version "
                        + version
                        + "."));
    return Exit.DONE;
  }

  private String promoted(long version) {
    return dryRun.isRequested()
        ? "The table would be its own at version " + version + "."
        : "The table is its own at version " + version + ", and takes commits.";
  }
}
