package dev.tidelog.cli.reading;

import dev.tidelog.cli.frame.CommandGroup;
import java.util.List;

/** The commands that read, in the order of the help. */
public final class ReadingCommands {
  public static final CommandGroup GROUP =
      new CommandGroup(
          "Reading",
          List.of(
              ReadCommand.class,
              DescribeCommand.class,
              FilesCommand.class,
              HistoryCommand.class,
              ResolveCommand.class,
              ChangesCommand.class,
              FollowCommand.class));

  private ReadingCommands() {}
}
