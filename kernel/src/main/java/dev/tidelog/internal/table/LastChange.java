package dev.tidelog.internal.table;

import dev.tidelog.history.CommitTime;
import dev.tidelog.housekeeping.Freshness;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.internal.time.TimestampEnablement;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the last commit that changed a table's data. */
public final class LastChange {
  /** A retention run removes rows on a timer, whether or not new ones arrive. */
  private static final String RETENTION = "RETENTION";

  /** A commit time further ahead than clocks drift says nothing about the commit's age. */
  private static final Duration MAX_DRIFT = Duration.ofHours(1);

  private LastChange() {}

  public static Freshness of(TableContext table) {
    LogState head = CatalogRules.requireCurrent(table.log().latest().requireReadable());
    CommitTimes times = table.timeline().afresh(head);
    Instant now = table.environment().clock().instant();
    for (long version = head.version(); ; version--) {
      Optional<Stream<Action>> commit = table.log().commits().actions(version);
      if (commit.isEmpty()) {
        Instant bound =
            times
                .find(version + 1)
                .map(next -> latestPossible(next, times.enablement()))
                .orElse(now);
        return new Freshness(Optional.empty(), age(bound, now), Freshness.Certainty.AT_LEAST);
      }
      if (version == 0 || changesData(commit.get())) {
        CommitTime time = times.of(version);
        Instant bound = latestPossible(time, times.enablement());
        boolean isExact = bound.equals(time.timestamp()) && !bound.isAfter(now.plus(MAX_DRIFT));
        return new Freshness(
            Optional.of(time),
            age(bound, now),
            isExact ? Freshness.Certainty.EXACT : Freshness.Certainty.AT_LEAST);
      }
    }
  }

  private static boolean changesData(Stream<Action> commit) {
    try (commit) {
      Optional<Action> decisive =
          commit
              .filter(
                  action ->
                      (action instanceof FileAction file && file.dataChange())
                          || (action instanceof CommitInfo info
                              && RETENTION.equals(info.operation())))
              .findFirst();
      return decisive.filter(FileAction.class::isInstance).isPresent();
    }
  }

  /** An mtime that a copy has reset can lie after the first in-commit timestamp. */
  private static Instant latestPossible(CommitTime time, TimestampEnablement enablement) {
    return time.version() < enablement.firstVersion()
            && time.timestamp().toEpochMilli() > enablement.firstMillis()
        ? Instant.ofEpochMilli(enablement.firstMillis())
        : time.timestamp();
  }

  private static Duration age(Instant then, Instant now) {
    return then.isAfter(now) ? Duration.ZERO : Duration.between(then, now);
  }
}
