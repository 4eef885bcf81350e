package dev.tidelog.cli.recovery;

import dev.tidelog.cli.text.Units;
import dev.tidelog.history.VersionRange;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What check and verify have in common. */
final class AuditOptions {
  @Option(names = "--deep", description = "Read every data file, instead of going by its size.")
  private boolean deep;

  @Mixin Page page = new Page();

  Depth depth() {
    return deep ? Depth.CONTENT : Depth.SIZE;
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
