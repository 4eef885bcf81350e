package dev.tidelog.cli.frame;

import picocli.CommandLine.Option;

/** The {@code --dry-run} flag, mixed into every command that deletes or rewrites. */
public final class DryRun {
  @Option(names = "--dry-run", description = "Report the same plan, and change nothing.")
  private boolean requested;

  public boolean isRequested() {
    return requested;
  }
}
