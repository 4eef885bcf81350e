package dev.tidelog.cli.writing;

import dev.tidelog.Write;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that gives a commit a note. */
final class UserMetadata {
  @Option(
      names = "--user-metadata",
      paramLabel = "TEXT",
      description = "A note on the commit, which history shows.")
  private @Nullable String text;

  boolean isGiven() {
    return text != null;
  }

  Write applyTo(Write write) {
    return text == null ? write : write.userMetadata(text);
  }

  Write.NewTable applyTo(Write.NewTable table) {
    return text == null ? table : table.userMetadata(text);
  }
}
