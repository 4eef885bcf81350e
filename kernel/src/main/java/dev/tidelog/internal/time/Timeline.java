package dev.tidelog.internal.time;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers every question about a table's time, from its commit files. */
public final class Timeline {
  private static final int MAX_SEARCHES = 16;

  private record Key(
      long rewrites, TimestampEnablement declared, @Nullable String sealingVersion) {}

  private record Known(Key key, TimestampEnablement enablement, CommitTimes.Cache cache) {}

  /** The times up to the newest sound version, and the damage after it if there is any. */
  private record Reach(CommitTimes times, @Nullable TidelogException damage) {}

  private final TableLog log;
  private volatile @Nullable Known known;

  public Timeline(TableLog log) {
    this.log = log;
  }

  /** Returns the times of the versions up to a head, without asking the store for a newer one. */
  public CommitTimes upTo(LogState head) {
    Key key =
        new Key(
            log.rewrites(),
            TimestampEnablement.declaredBy(head),
            head.metadata().configuration().get(TableProperties.SEALING_VERSION));
    Known current = known;
    if (current == null || !current.key().equals(key)) {
      current = new Known(key, key.declared().confirmedBy(head), new CommitTimes.Cache());
      known = current;
    }
    return new CommitTimes(head, current.enablement(), current.cache());
  }

  /** Does the same with nothing remembered, for a caller that must see today's mtimes. */
  public CommitTimes afresh(LogState head) {
    known = null;
    return upTo(head);
  }

  /** Returns when a version was committed. Damage after that version does not matter. */
  public CommitTime timeOf(long version) {
    Reach reach = reach(log::latestBeforeAnyGap);
    if (version > reach.times().head().version()) {
      reach = reach(log::latest);
    }
    if (version > reach.times().head().version() && reach.damage() != null) {
      throw reach.damage();
    }
    return reach.times().of(version);
  }

  /** Returns the version that a time stands for. */
  public CommitTime resolve(Instant time, TimeBound bound) {
    Reach reach = reach(log::latestBeforeAnyGap);
    CommitTimes times = reach.times();
    CatalogRules.requireCurrent(times.head());
    if (!time.isBefore(times.of(times.head().version()).timestamp()) && !log.isListed()) {
      reach = reach(log::latest);
    }
    // The start of the log is confirmed after the search, since a cleanup may run beside it.
    for (int searches = 1; ; searches++) {
      long latest = reach.times().head().requireReadable().version();
      long earliest = log.earliestSeen();
      if (earliest > latest && reach.damage() == null) {
        reach = reach(log::latest);
        latest = reach.times().head().requireReadable().version();
      }
      TimeSearch search =
          new TimeSearch(reach.times(), Math.min(latest, earliest), log::earliestVersion, time);
      CommitTime answer;
      try {
        answer = answer(search, reach, bound);
      } catch (TidelogException refusal) {
        if (refusal.code() == ErrorCode.STORAGE_FAILURE
            || !search.restsOnCleanedVersions()
            || searches == MAX_SEARCHES) {
          throw refusal;
        }
        continue;
      }
      if (!search.restsOnCleanedVersions()) {
        search.readAhead();
        return answer;
      } else if (searches == MAX_SEARCHES) {
        throw search.beforeEarliest();
      }
    }
  }

  private static CommitTime answer(TimeSearch search, Reach reach, TimeBound bound) {
    long latest = reach.times().head().version();
    boolean before = bound == TimeBound.AT_OR_BEFORE || bound == TimeBound.AT_OR_BEFORE_OR_LATEST;
    Optional<CommitTime> found =
        before
            ? Optional.of(search.atOrBefore())
                .filter(at -> at.version() < latest || !search.isAfter(at))
            : search.atOrAfter();
    if (found.isPresent()) {
      return found.get();
    } else if (reach.damage() != null) {
      throw reach.damage();
    } else if (bound == TimeBound.AT_OR_BEFORE || bound == TimeBound.AT_OR_AFTER) {
      throw search.afterLatest();
    }
    return reach.times().of(latest);
  }

  /** Streams the commits, newest first, reading each only when it is reached. Close the stream. */
  public Stream<Commit> history() {
    LogState latest = log.latest().requireReadable();
    if (CatalogRules.lacksItsCatalog(latest)) {
      Warnings.warn(CatalogRules.caveat(latest));
    }
    return new History(log, upTo(latest)).stream();
  }

  /** Returns the history entry for a commit. */
  public static Commit describe(CommitTime time, CommitInfo info) {
    return new Commit(
        time.version(),
        time.timestamp(),
        time.timestampSource(),
        Objects.requireNonNullElse(info.operation(), ""),
        info.parameters(),
        info.json().object("operationMetrics").asTexts());
  }

  private Reach reach(Supplier<LogState> head) {
    try {
      return new Reach(upTo(head.get()), null);
    } catch (TidelogException damage) {
      if (!LogErrors.isDamage(damage)) {
        throw damage;
      }
      return new Reach(upTo(log.newestSound().orElseThrow(() -> damage)), damage);
    }
  }
}
