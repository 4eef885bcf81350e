package dev.tidelog.cli.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.Units;
import dev.tidelog.history.VersionRange;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What check and verify have in common. */
final class AuditOptions {
  @Option(names = "--deep", description = "Read every data file, instead of going by its size.")
  private boolean deep;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write the report as one self-contained page.")
  private @Nullable Path html;

  Depth depth() {
    return deep ? Depth.CONTENT : Depth.SIZE;
  }

  boolean wantsPage() {
    return html != null;
  }

  void requireNoPageFor(Recursive recursive) {
    if (html != null && recursive.isRequested()) {
      throw new UsageException(
          "--html is a page about one table. For a warehouse, use 'tidelog status --html'.");
    }
  }

  /** Writes the page, if one was asked for. */
  void writePage(Supplier<String> page) {
    if (html != null) {
      try {
        Files.write(html, page.get().getBytes(UTF_8));
      } catch (IOException e) {
        throw CommandErrors.unwritable(html, e);
      }
    }
  }

  static List<List<Long>> pairs(List<VersionRange> ranges) {
    return ranges.stream().map(range -> List.of(range.first(), range.last())).toList();
  }

  static String words(List<VersionRange> ranges) {
    return ranges.isEmpty()
        ? "none"
        : ranges.stream().map(VersionRange::toString).collect(Collectors.joining(", "));
  }

  static String verdict(List<Finding> findings) {
    long errors = findings.stream().filter(Finding::isError).count();
    return (errors == 0 ? "OK" : "NOT OK")
        + " ("
        + Units.count(errors, "error")
        + ", "
        + Units.count(findings.size() - errors, "warning")
        + ")";
  }
}
