package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.cli.frame.CommandGroup;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Session;
import java.util.List;

/** The disaster recovery commands, in the order of the help. */
public final class RecoveryCommands {
  public static final CommandGroup GROUP =
      new CommandGroup(
          "Disaster recovery",
          List.of(
              AdoptCommand.class,
              CopyCommand.class,
              StatusCommand.class,
              VerifyCommand.class,
              CheckCommand.class,
              RepairCommand.class,
              PromoteCommand.class,
              ForksCommand.class,
              AttestCommand.class));

  private RecoveryCommands() {}

  /** Names a table that is to be changed, or on a dry run only looked at. */
  static Recovery toChange(Session session, String location, DryRun dryRun) {
    Recovery recovery = Recovery.at(location, session.tableOptions());
    if (dryRun.isRequested()) {
      return recovery.dryRun();
    }
    session.requirePlausibleNow();
    return recovery;
  }
}
