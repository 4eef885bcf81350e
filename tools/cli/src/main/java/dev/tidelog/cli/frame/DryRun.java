package dev.tidelog.cli.frame;

import dev.tidelog.Table;
import dev.tidelog.Write;
import picocli.CommandLine.Option;

/** The {@code --dry-run} flag, mixed into every command that deletes or rewrites. */
public final class DryRun {
  @Option(names = "--dry-run", description = "Report the same plan, and change nothing.")
  private boolean requested;

  public boolean isRequested() {
    return requested;
  }

  /** The way to change the table, which only previews in a dry run. */
  public Write write(Table table) {
    return requested ? table.write().dryRun() : table.write();
  }
}
