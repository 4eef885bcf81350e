package dev.tidelog.recovery;

import dev.tidelog.history.VersionRange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/**
 * The judgement of a replica against its source.
 *
 * @param safeVersion the newest version that reads on the replica exactly as on the source
 * @param readableVersions the versions whose rows the replica can give, oldest first
 * @param lag the difference between the two latest commit times
 * @param findings errors first; past 1,000 of a kind the rest are counted in one more finding
 */
public record VerifyReport(
    TableSummary source,
    TableSummary replica,
    Instant checkedAt,
    Depth depth,
    OptionalLong safeVersion,
    List<VersionRange> readableVersions,
    long lagVersions,
    Duration lag,
    List<Finding> findings) {
  /** Tells whether no finding is an error. A replica that is only behind is ok. */
  public boolean isOk() {
    return findings.stream().noneMatch(Finding::isError);
  }

  /** Returns one page for an auditor, which loads nothing and runs no script. */
  public String toHtml() {
    return AuditPage.of(this);
  }
}
