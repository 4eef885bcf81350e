package dev.tidelog.cli.retention;

import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.retention.RetentionReport;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** A retention report, for scripts and for people. */
public final class RetentionOutput {
  private static final int MAX_LISTED = 20;

  private RetentionOutput() {}

  /** Puts the report's keys into an object. */
  public static void json(RetentionReport report, JsonMembers json) {
    json.put("version", report.version())
        .put("policy", report.policy().toString())
        .put("column", report.policy().column())
        .put("boundary", boundary(report))
        .put("boundaryMillis", report.boundary().toEpochMilli())
        .put("partitions", report.partitions())
        .put("files", report.dropped().size())
        .put("rows", report.rows())
        .put("bytes", report.bytes())
        .put("dropped", report.dropped())
        .objects(
            "skipped",
            report.skipped(),
            (file, object) -> object.put("path", file.path()).put("reason", file.reason()));
  }

  /**
   * Says in one clause what goes, by which column, and what stays for a reason other than its age.
   */
  public static String brief(RetentionReport report) {
    String skipped =
        report.skipped().stream()
            .findFirst()
            .map(
                first ->
                    " and skipped %s (such as %s: %s)"
                        .formatted(
                            Units.count(report.skipped().size(), "file"),
                            first.path(),
                            first.reason()))
            .orElse("");
    return "dropped %s before %s by the column %s%s"
        .formatted(
            summary(report), boundary(report), report.policy().column().orElseThrow(), skipped);
  }

  private static String boundary(RetentionReport report) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(report.boundaryInZone());
  }

  /** Says how much goes, such as "2 partitions (3 files, 90 rows, 12 KiB)" or "nothing". */
  private static String summary(RetentionReport report) {
    if (report.dropped().isEmpty()) {
      return "nothing";
    }
    return "%s (%s, %s%s)"
        .formatted(
            Units.count(report.partitions().size(), "partition"),
            Units.count(report.dropped().size(), "file"),
            report.rows().isPresent() ? Units.count(report.rows().getAsLong(), "row") + ", " : "",
            Units.bytes(report.bytes()));
  }

  static void text(RetentionReport report, DryRun dryRun, Text text) {
    text.line(report.policy() + " keeps data from " + boundary(report) + ".");
    boolean committed = !dryRun.isRequested() && !report.dropped().isEmpty();
    text.line(
        (dryRun.isRequested() ? "Would drop " : "Dropped ")
            + summary(report)
            + (committed ? " in version " + report.version() : "")
            + ".");
    list(report.partitions(), text);
    if (!report.skipped().isEmpty()) {
      text.line("Skipped " + Units.count(report.skipped().size(), "file") + ":");
      list(
          report.skipped().stream().map(file -> file.path() + ": " + file.reason()).toList(), text);
    }
  }

  private static void list(List<String> lines, Text text) {
    lines.stream().limit(MAX_LISTED).forEach(line -> text.line("  " + line));
    if (lines.size() > MAX_LISTED) {
      text.line("  and " + (lines.size() - MAX_LISTED) + " more, which --json lists");
    }
  }
}
