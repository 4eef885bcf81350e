package dev.tidelog.internal.time;

import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CommitFiles;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import java.time.Instant;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers every question about a table's time, from its commit files. */
public final class Timeline {
  /** History finds this many versions by number, before it lists the log for the rest. */
  private static final int UNLISTED_HISTORY = 100;

  private static final int HISTORY_AHEAD = 16;

  private record Key(long rewrites, Era declared, @Nullable String sealingVersion) {}

  private record Known(Key key, Era era, CommitTimes.Cache cache) {}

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
            Era.declaredBy(head),
            head.metadata().configuration().get(TableProperties.SEALING_VERSION));
    Known current = known;
    if (current == null || !current.key().equals(key)) {
      current = new Known(key, key.declared().confirmedBy(head), new CommitTimes.Cache());
      known = current;
    }
    return new CommitTimes(head, current.era(), current.cache());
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
    if (!time.isBefore(times.of(times.head().version()).timestamp()) && !log.isListed()) {
      reach = reach(log::latest);
      times = reach.times();
    }
    long latest = times.head().requireReadable().version();
    TimeSearch search = new TimeSearch(times, Math.min(latest, log.earliestVersion()), time);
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
    return times.of(latest);
  }

  /** Streams the commits, newest first, reading each only when it is reached. Close the stream. */
  public Stream<Commit> history() {
    CommitTimes times = upTo(log.latest().requireReadable());
    TableRoot root = log.root();
    long latest = times.head().version();
    long unlisted = Math.max(0, latest - UNLISTED_HISTORY + 1);
    Iterator<Long> versions =
        Stream.<Supplier<Stream<Long>>>of(
                () ->
                    LongStream.iterate(
                            latest, version -> version >= unlisted, version -> version - 1)
                        .boxed(),
                () ->
                    unlisted == 0
                        ? Stream.empty()
                        : LogListing.of(root, 0, unlisted - 1)
                            .commits()
                            .descendingKeySet()
                            .stream())
            .flatMap(Supplier::get)
            .iterator();
    ReadAhead<Optional<Commit>> commits =
        ReadAhead.map(
            root.environment().workers(),
            versions,
            HISTORY_AHEAD,
            version ->
                CommitFiles.info(root, version)
                    .flatMap(info -> times.find(version, info).map(time -> describe(time, info))));
    return Iterators.stream(commits)
        .flatMap(Optional::stream)
        .takeWhile(new Continuity(log.earliestVersion())::continues)
        .onClose(commits::close);
  }

  /** Returns the history entry for a commit. */
  public static Commit describe(CommitTime time, CommitInfo info) {
    return new Commit(
        time.version(),
        time.timestamp(),
        time.timestampSource(),
        Objects.requireNonNullElse(info.operation(), ""),
        info.json().object("operationParameters").asTexts(),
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

  /**
   * Before the earliest version, history goes on only while commits follow each other. A stray one
   * there was left by a writer that stalled past a cleanup, and was never a version.
   */
  private final class Continuity {
    private final long earliest;
    private @Nullable Commit newer;

    Continuity(long earliest) {
      this.earliest = earliest;
    }

    boolean continues(Commit commit) {
      Commit after = newer;
      newer = commit;
      if (after == null) {
        return true;
      }
      boolean adjacent = commit.version() + 1 == after.version();
      if (commit.version() < earliest) {
        return adjacent
            && (commit.timestampSource() != TimestampSource.IN_COMMIT
                || commit.timestamp().isBefore(after.timestamp()));
      }
      if (!adjacent) {
        Warnings.warn(
            "The log of "
                + log.root()
                + " lacks version "
                + new VersionRange(commit.version() + 1, after.version() - 1)
                + ".");
      }
      return true;
    }
  }
}
