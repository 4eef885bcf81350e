package dev.tidelog.spark;

import dev.tidelog.error.TidelogException;
import dev.tidelog.recovery.Finding;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * What a command says of one table: a {@code key: value} line for each fact, and an exit status.
 */
final class Report {
  static final int DONE = 0;
  static final int NO = 1;
  static final int FAILED = 3;

  private final int status;
  private final List<String> lines = new ArrayList<>();

  Report(int status) {
    this.status = status;
  }

  /** Returns a refusal under its code, and anything else with its stack trace. */
  static Report of(Throwable failure) {
    Report report = new Report(FAILED);
    if (failure instanceof TidelogException refusal) {
      return report.add(refusal.code().toString(), withFlags(refusal.getMessage()));
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    trace.toString().lines().forEach(line -> report.lines.add(printable(line.replace("\t", "  "))));
    return report;
  }

  Report add(String key, Object value) {
    lines.add(key + ": " + printable(value.toString()));
    return this;
  }

  Report add(Finding finding) {
    return add(
        finding.severity().toString(),
        finding.code()
            + finding.path().map(path -> " " + path).orElse("")
            + ": "
            + withFlags(finding.message() + " " + finding.remedy()));
  }

  /** Prints the lines, each after an indent, and returns the exit status. */
  int print(PrintWriter out, String indent) {
    lines.forEach(line -> out.println(indent + line));
    return status;
  }

  /** A file's name must not forge a line of the output, or steer a terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }

  /** Names this job's flags where the library's advice names the Java calls behind them. */
  private static String withFlags(String message) {
    return message
        .replace("Replication.withResync", "--resync")
        .replace("Replication.withPruneAfter", "--prune-after")
        .replace("VacuumWindow.forced", "--force")
        .replace("RetentionPolicy.keep", "--count and --granularity")
        .replace("RetentionPolicy.onColumn", "--column")
        .replace("TableOptions.withConf", "--conf");
  }
}
