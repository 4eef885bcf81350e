package dev.tidelog.cli.frame;

import java.util.List;

/** Commands that are listed together in the help. Only the one that is run is ever built. */
public record CommandGroup(String title, List<Class<? extends Subcommand>> commands) {}
