package dev.tidelog.cli.housekeeping;

import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.housekeeping.DeletionReport;
import java.util.Optional;

/** The report of a cleanup or a vacuum, for scripts and for people. */
final class DeletionOutput {
  private static final int MAX_LISTED = 20;

  private DeletionOutput() {}

  /** Prints a report. A file that could not be deleted fails the command. */
  static Exit print(DeletionReport report, DryRun dryRun, Session session) {
    Optional<String> failure = failure(report);
    session.report(
        json -> {
          json(report, json);
          failure.ifPresent(message -> error(ErrorCode.STORAGE_FAILURE.name(), message, json));
        },
        text -> text(report, dryRun, text));
    failure.ifPresent(message -> session.note("error: " + message));
    return failure.isPresent() ? Exit.FAILED : Exit.DONE;
  }

  static void json(DeletionReport report, JsonMembers json) {
    json.put("cutoffMillis", report.cutoff().toEpochMilli())
        .put("earliestVersion", report.earliestVersion())
        .put("bytes", report.bytes())
        .put("deleted", report.deleted())
        .objects(
            "failed",
            report.failed(),
            (file, object) -> object.put("path", file.path()).put("reason", file.reason()));
  }

  static void error(String code, String message, JsonMembers json) {
    json.object("error", error -> error.put("code", code).put("message", message));
  }

  static Optional<String> failure(DeletionReport report) {
    return report.failed().stream()
        .findFirst()
        .map(
            first ->
                "The store did not delete "
                    + Units.count(report.failed().size(), "file")
                    + ", first "
                    + first.path()
                    + " ("
                    + first.reason()
                    + "). Check its permissions, then run this again.");
  }

  /** Says how much goes, such as "3 files (12 KiB)" or "nothing". */
  static String summary(DeletionReport report) {
    return report.deleted().isEmpty()
        ? "nothing"
        : Units.count(report.deleted().size(), "file") + " (" + Units.bytes(report.bytes()) + ")";
  }

  private static void text(DeletionReport report, DryRun dryRun, Text text) {
    text.line(
        (dryRun.isRequested() ? "Would delete " : "Deleted ")
            + summary(report)
            + ", keeping pins and every version since "
            + text.time(report.cutoff())
            + ".");
    report.deleted().stream().limit(MAX_LISTED).forEach(path -> text.line("  " + path));
    if (report.deleted().size() > MAX_LISTED) {
      text.line("  and " + (report.deleted().size() - MAX_LISTED) + " more, which --json lists");
    }
    text.line(
        "The log "
            + (dryRun.isRequested() ? "would start" : "starts")
            + " at version "
            + report.earliestVersion()
            + ".");
  }
}
