package dev.tidelog.cli.writing;

import dev.tidelog.Write;
import dev.tidelog.cli.frame.Count;
import dev.tidelog.cli.frame.UsageException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags by which a write happens exactly once. */
final class ApplicationOptions {
  @Option(
      names = "--app-id",
      paramLabel = "ID",
      description = "With --app-version, write exactly once however often this is run.")
  private @Nullable String id;

  @Option(
      names = "--app-version",
      paramLabel = "N",
      converter = Count.class,
      description = "A number that rises with each of the application's batches.")
  private @Nullable Long version;

  /** Tells whether the flags are given, and fails if only one is. */
  boolean areGiven() {
    if ((id == null) != (version == null)) {
      throw new UsageException("Pass --app-id and --app-version together.");
    }
    return id != null;
  }

  Write applyTo(Write write) {
    return areGiven()
        ? write.application(Objects.requireNonNull(id), Objects.requireNonNull(version))
        : write;
  }

  Write.NewTable applyTo(Write.NewTable table) {
    return areGiven()
        ? table.application(Objects.requireNonNull(id), Objects.requireNonNull(version))
        : table;
  }
}
