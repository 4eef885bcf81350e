package dev.tidelog.cli.retention;

import dev.tidelog.cli.frame.CommandGroup;
import java.util.List;

/** The retention commands, in the order of the help. */
public final class RetentionCommands {
  public static final CommandGroup GROUP =
      new CommandGroup("Retention", List.of(RetainCommand.class));

  private RetentionCommands() {}
}
