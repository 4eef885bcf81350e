package dev.tidelog.cli.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that writes a report as HTML too. */
final class Page {
  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as one self-contained page.")
  private @Nullable Path file;

  void requireNoneFor(Recursive recursive) {
    if (file != null && recursive.isRequested()) {
      throw new UsageException(
          "--html is a page about one table here. For a warehouse, use 'tidelog status --html'.");
    }
  }

  boolean isWanted() {
    return file != null;
  }

  /** Writes the page, if one was asked for. */
  void write(Supplier<String> page) {
    if (file != null) {
      try {
        Files.write(file, page.get().getBytes(UTF_8));
      } catch (IOException e) {
        throw CommandErrors.unwritable(file, e);
      }
    }
  }
}
