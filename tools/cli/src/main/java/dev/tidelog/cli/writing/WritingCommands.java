package dev.tidelog.cli.writing;

import dev.tidelog.cli.frame.CommandGroup;
import java.util.List;

/** The commands that write, in the order of the help. */
public final class WritingCommands {
  public static final CommandGroup GROUP =
      new CommandGroup(
          "Writing",
          List.of(
              CreateCommand.class,
              ConvertCommand.class,
              AppendCommand.class,
              OverwriteCommand.class,
              UpsertCommand.class,
              DeleteCommand.class,
              EraseCommand.class,
              SqlCommand.class,
              SetCommand.class,
              UnsetCommand.class,
              RestoreCommand.class));

  private WritingCommands() {}
}
