package dev.tidelog.cli.recovery;

import dev.tidelog.cli.frame.CommandGroup;
import java.util.List;

/** The disaster recovery commands, in the order of the help. */
public final class RecoveryCommands {
  public static final CommandGroup GROUP = new CommandGroup("Disaster recovery", List.of());

  private RecoveryCommands() {}
}
