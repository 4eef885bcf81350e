package dev.tidelog.cli.housekeeping;

import dev.tidelog.cli.frame.CommandGroup;
import java.util.List;

/** The housekeeping commands, in the order of the help. */
public final class HousekeepingCommands {
  public static final CommandGroup GROUP =
      new CommandGroup(
          "Housekeeping",
          List.of(
              MaintainCommand.class,
              CleanupCommand.class,
              VacuumCommand.class,
              PinCommand.class,
              UnpinCommand.class,
              ReleaseCommand.class,
              FreshnessCommand.class));

  private HousekeepingCommands() {}
}
