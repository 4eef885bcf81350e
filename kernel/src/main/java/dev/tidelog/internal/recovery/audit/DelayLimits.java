package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How far a replica may be behind its source. Null stands for no limit.
 *
 * @param maxLag between the latest commit times of the two
 * @param maxRpo from the oldest commit that the replica lacks until now
 */
public record DelayLimits(@Nullable Duration maxLag, @Nullable Duration maxRpo) {
  /** Returns a report with an error for each limit that the replica is past. */
  public VerifyReport applyTo(VerifyReport report) {
    Findings findings = new Findings();
    long version = report.replica().latestVersion();
    if (maxLag != null && report.lag().compareTo(maxLag) > 0) {
      String fact =
          "The replica's latest commit is "
              + report.lag().toMillis()
              + " ms older than the source's";
      findings.add(exceeded(FindingCode.LAG_EXCEEDED, version, fact, maxLag));
    }
    if (maxRpo != null && report.rpo().compareTo(maxRpo) > 0) {
      String fact =
          "The oldest commit that the replica lacks is " + report.rpo().toMillis() + " ms old";
      findings.add(exceeded(FindingCode.RPO_EXCEEDED, version, fact, maxRpo));
    }
    return new VerifyReport(
        report.source(),
        report.replica(),
        report.checkedAt(),
        report.depth(),
        report.safeVersion(),
        report.readableVersions(),
        report.lagVersions(),
        report.lag(),
        findings.with(report.findings()));
  }

  private static Finding exceeded(FindingCode code, long version, String fact, Duration allowed) {
    return Findings.error(
        code,
        null,
        version,
        fact + ", and " + allowed.toMillis() + " ms are allowed.",
        "Run Replication.copy, or find out why the copying has stopped.");
  }
}
