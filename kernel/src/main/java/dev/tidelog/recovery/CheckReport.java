package dev.tidelog.recovery;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.recovery.html.AuditPage;
import java.time.Instant;
import java.util.List;

/**
 * The judgement of one table.
 *
 * @param readableVersions the versions whose rows can still be read, oldest first
 * @param findings errors first; past 1,000 of a kind the rest are counted in one more finding
 */
public record CheckReport(
    TableSummary table,
    Instant checkedAt,
    Depth depth,
    List<VersionRange> readableVersions,
    List<Finding> findings) {
  /** Tells whether no finding is an error. */
  public boolean isOk() {
    return findings.stream().noneMatch(Finding::isError);
  }

  /** Returns one page for an auditor, which loads nothing and runs no script. */
  public String toHtml() {
    return AuditPage.of(this);
  }
}
