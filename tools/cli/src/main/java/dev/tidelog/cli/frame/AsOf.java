package dev.tidelog.cli.frame;

import dev.tidelog.Maintenance;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.history.TimeBound;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a version: {@code --version}, {@code --at} or {@code --pin}. */
public final class AsOf {
  @Option(names = "--version", paramLabel = "N", description = "This version.")
  private @Nullable Long version;

  @Option(names = "--at", paramLabel = "TIME", description = "The version that held at this time.")
  private @Nullable String at;

  @Option(
      names = "--or-latest",
      description = "With --at, take a time after the last commit as the latest version.")
  private boolean orLatest;

  @Option(names = "--pin", paramLabel = "NAME", description = "The version that this pin names.")
  private @Nullable String pin;

  /** Whether the user chose a version. */
  public boolean isGiven() {
    return version != null || at != null || pin != null;
  }

  /** The chosen version, or else the latest. */
  public Snapshot snapshot(Table table, Session session) {
    if (Stream.of(version, at, pin).filter(Objects::nonNull).count() > 1) {
      throw new UsageException("Pass only one of --version, --at and --pin.");
    }
    if (at != null) {
      return table.asOf(
          session.time("--at", at),
          orLatest ? TimeBound.AT_OR_BEFORE_OR_LATEST : TimeBound.AT_OR_BEFORE);
    }
    if (orLatest) {
      throw new UsageException("--or-latest goes with --at TIME.");
    }
    if (pin != null) {
      return Maintenance.of(table).atPin(pin);
    }
    return version != null ? table.atVersion(version) : table.latest();
  }
}
