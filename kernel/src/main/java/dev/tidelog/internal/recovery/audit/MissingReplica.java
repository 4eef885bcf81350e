package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.TableSummary;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The verdict on a table of a warehouse that was never copied. For a table that is named alone,
 * that is taken for a wrong path.
 */
public final class MissingReplica {
  private MissingReplica() {}

  /** Returns the verdict, or empty if the table has a replica. */
  public static Optional<VerifyReport> verdict(
      TableContext source, TableContext replica, Depth depth, String remedy) {
    if (replica.log().exists()) {
      return Optional.empty();
    }
    LogInventory log = LogInventory.read(source.root());
    Finding missing =
        Findings.error(
            FindingCode.COMMIT_MISSING,
            null,
            0,
            replica.root() + " has no log, so the table has no replica.",
            remedy);
    return Optional.of(
        new VerifyReport(
            new VersionTimes(source, log).summary(Survey.of(log)),
            new TableSummary(replica.root().toString(), Optional.empty(), -1, Map.of(), List.of()),
            replica.environment().clock().instant(),
            depth,
            OptionalLong.empty(),
            List.of(),
            log.latest() + 1,
            Duration.ZERO,
            List.of(missing)));
  }
}
