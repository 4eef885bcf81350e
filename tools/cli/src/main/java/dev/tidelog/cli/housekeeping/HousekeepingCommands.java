package dev.tidelog.cli.housekeeping;

import dev.tidelog.cli.frame.CommandGroup;
import dev.tidelog.cli.retention.RetainCommand;
import dev.tidelog.cli.writing.CheckpointCommand;
import dev.tidelog.cli.writing.CompactCommand;
import java.util.List;

/** The housekeeping commands, in the order of the help. */
public final class HousekeepingCommands {
  public static final CommandGroup GROUP =
      new CommandGroup(
          "Housekeeping",
          List.of(
              MaintainCommand.class,
              RetainCommand.class,
              CompactCommand.class,
              VacuumCommand.class,
              CheckpointCommand.class,
              CleanupCommand.class,
              PinCommand.class,
              UnpinCommand.class,
              ReleaseCommand.class,
              FreshnessCommand.class));

  private HousekeepingCommands() {}
}
