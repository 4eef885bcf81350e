package dev.tidelog.recovery;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.recovery.html.AuditPage;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * The judgement of a replica against its source.
 *
 * @param safeVersion the newest version that reads on the replica exactly as on the source
 * @param readableVersions the versions that can be read from the replica, oldest first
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
  /** Which table a finding is about. */
  public enum Side {
    SOURCE,
    REPLICA,
    /** It is about how the two stand to each other. */
    BOTH;

    /** Returns {@code source}, {@code replica} or {@code both}. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Returns the table that one of the findings is about. */
  public Side sideOf(Finding finding) {
    return switch (finding.code()) {
      case SOURCE_DAMAGED -> Side.SOURCE;
      case OTHER_TABLE, VERSION_DIFFERS, TIME_DIFFERS, REPLICA_AHEAD -> Side.BOTH;
      default -> Side.REPLICA;
    };
  }

  /**
   * Returns the recovery point: the age of the oldest commit that would be lost with the source,
   * which is the one after the safe version, or zero if there is none. Where the source has cleaned
   * that commit up, the newest earlier time stands in, so the answer is never too young.
   */
  public Duration rpo() {
    long lacking = safeVersion.orElse(-1) + 1;
    if (lacking > source.latestVersion()) {
      return Duration.ZERO;
    }
    Instant committed =
        times(source, version -> version == lacking)
            .findFirst()
            .or(() -> times(replica, version -> version < lacking).max(Comparator.naturalOrder()))
            .or(() -> times(source, version -> true).min(Comparator.naturalOrder()))
            .orElse(Instant.EPOCH);
    return committed.isAfter(checkedAt) ? Duration.ZERO : Duration.between(committed, checkedAt);
  }

  private static Stream<Instant> times(TableSummary table, LongPredicate wanted) {
    return table.versions().stream()
        .filter(version -> wanted.test(version.version()))
        .flatMap(version -> version.commitTime().stream())
        .map(CommitTime::timestamp);
  }

  /** Tells whether no finding is an error. A replica that is only behind is ok. */
  public boolean isOk() {
    return findings.stream().noneMatch(Finding::isError);
  }

  /** Returns one page for an auditor, which loads nothing and runs no script. */
  public String toHtml() {
    return AuditPage.of(this);
  }
}
