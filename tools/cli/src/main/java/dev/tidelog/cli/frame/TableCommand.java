package dev.tidelog.cli.frame;

import picocli.CommandLine.Parameters;

/** A command whose first argument is a table. */
public abstract class TableCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "TABLE",
      description = "The table's path or URI, or with --catalog its name.")
  protected String location = "";
}
