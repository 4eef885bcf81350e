package dev.tidelog.internal.time;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;

/** One search for the version at a time, by bisection over version numbers. */
final class TimeSearch {
  /** Inside a range this small, commits come evenly enough to guess a version from its time. */
  private static final int GUESS_WITHIN = 1024;

  private static final int MAX_GUESSES = 6;

  /**
   * The commits that a search between two landmarks reads at most. Its caller has read the head.
   */
  private static final int WARM_READS = 7;

  private final CommitTimes times;
  private final TableRoot root;
  private final CommitLog commitLog;
  private final long earliest;
  private final long latest;
  private final Instant asked;

  private final LongSupplier earliestNow;
  private long lowestProbed = Long.MAX_VALUE;
  private int reads;

  /** Searches from {@code earliest}, which a cleanup may have moved on to {@code earliestNow}. */
  TimeSearch(CommitTimes times, long earliest, LongSupplier earliestNow, Instant asked) {
    this.earliestNow = earliestNow;
    this.times = times;
    this.root = times.head().root();
    this.commitLog = CommitLog.of(root);
    this.earliest = earliest;
    this.latest = times.head().version();
    this.asked = asked;
  }

  /** Returns the version that held at the time, which is the latest for any later time. */
  CommitTime atOrBefore() {
    long millis = floorMillis();
    long version = newestAtOrBefore(millis);
    if (version < earliest) {
      throw beforeEarliest();
    }
    CommitTime found = probe(version).orElseThrow(this::beforeEarliest);
    if (version < latest
        && found.timestamp().toEpochMilli() != millis
        && probe(version + 1).isEmpty()) {
      throw insideGap(version + 1);
    }
    return requirePresent(found);
  }

  /** Returns the first version at or after the time, or empty if there is none yet. */
  Optional<CommitTime> atOrAfter() {
    long before =
        asked.truncatedTo(ChronoUnit.MILLIS).equals(asked) ? floorMillis() - 1 : floorMillis();
    TimestampEnablement enablement = times.enablement();
    // From the first timestamp on, no mtime may answer, however late it is.
    long lowest =
        before + 1 >= enablement.firstMillis()
            ? Math.max(earliest, enablement.firstVersion())
            : earliest;
    long version = Math.max(lowest, newestAtOrBefore(before) + 1);
    if (version > latest) {
      return Optional.empty();
    }
    CommitTime found =
        probe(version)
            .orElseThrow(() -> version == earliest ? beforeEarliest() : insideGap(version));
    // The true answer may be a version that is gone, unless its predecessor shows otherwise.
    if (version == earliest
        && version > 0
        && found.timestamp().toEpochMilli() > before + 1
        && times
            .before(version)
            .filter(previous -> previous.timestamp().toEpochMilli() <= before)
            .isEmpty()) {
      throw beforeEarliest();
    }
    return Optional.of(requirePresent(found));
  }

  /** Tells whether the time, cut to milliseconds, is after the latest commit. */
  boolean isAfter(CommitTime commit) {
    return floorMillis() > commit.timestamp().toEpochMilli();
  }

  /** Asks the store whether the search has gone by a version that the log no longer starts with. */
  boolean restsOnCleanedVersions() {
    long now = Math.min(latest, earliestNow.getAsLong());
    return now != earliest && (lowestProbed <= now || now < earliest);
  }

  /** On local disk, spends the reads that this search did not need on making later ones short. */
  void readAhead() {
    if (root.isLocal()) {
      times.readLandmarks(earliest, WARM_READS - reads);
    }
  }

  private Optional<CommitTime> probe(long version) {
    lowestProbed = Math.min(lowestProbed, version);
    return times.find(version);
  }

  private long floorMillis() {
    long limit = Long.MAX_VALUE / 2000;
    return Math.abs(asked.getEpochSecond()) > limit
        ? Long.signum(asked.getEpochSecond()) * limit * 1000
        : asked.toEpochMilli();
  }

  /** Searches one side of the enablement, so that an mtime never competes with a timestamp. */
  private long newestAtOrBefore(long millis) {
    TimestampEnablement enablement = times.enablement();
    long first = earliest;
    long last = latest;
    if (enablement.firstVersion() > earliest && enablement.firstVersion() <= latest) {
      first = millis >= enablement.firstMillis() ? enablement.firstVersion() : first;
      last = millis >= enablement.firstMillis() ? last : enablement.firstVersion() - 1;
    }
    long base = first;
    long[] known = times.knownAround(millis, first, last);
    Arrays.setAll(known, i -> known[i] - base);
    OptionalLong index = bisect(last - first + 1, i -> base + i, millis, known);
    if (index.isPresent()) {
      return first + index.getAsLong();
    }
    if (restsOnCleanedVersions()) {
      throw beforeEarliest();
    }
    // A probe met a missing commit, so only a listing can say which ones there are.
    List<Long> present = List.copyOf(commitLog.list(first, last).commits().keySet());
    int found =
        (int)
            bisect(present.size(), i -> present.get((int) i), millis)
                .orElseThrow(this::beforeEarliest);
    return found < 0 ? first - 1 : present.get(found);
  }

  /**
   * Returns the last index whose time is at most {@code millis}, -1, or empty at a missing commit.
   * It tries the {@code known} indexes first.
   */
  private OptionalLong bisect(long count, LongUnaryOperator versionAt, long millis, long... known) {
    long low = -1;
    long high = count;
    double lowMillis = 0;
    double highMillis = 0;
    // A bad guess costs a read. That is worth risking on local disk, but not against a bound on
    // requests.
    int guesses = root.isLocal() && count > GUESS_WITHIN ? MAX_GUESSES : 0;
    for (int step = 0; high - low > 1; step++) {
      long middle = (low + high) >> 1;
      boolean isKnown = step < known.length && known[step] > low && known[step] < high;
      if (isKnown) {
        middle = known[step];
      } else if (guesses > 0 && low >= 0 && high < count && high - low <= GUESS_WITHIN) {
        guesses--;
        long ahead = Math.round((millis - lowMillis) / (highMillis - lowMillis) * (high - low));
        long widest = widestRest(high - low);
        middle = Math.max(high - widest, Math.min(low + widest, low + ahead));
      }
      reads += isKnown ? 0 : 1;
      Optional<CommitTime> time = probe(versionAt.applyAsLong(middle));
      if (time.isEmpty()) {
        return OptionalLong.empty();
      } else if (time.get().timestamp().toEpochMilli() <= millis) {
        low = middle;
        lowMillis = (double) time.get().timestamp().toEpochMilli();
      } else {
        high = middle;
        highMillis = (double) time.get().timestamp().toEpochMilli();
      }
    }
    return OptionalLong.of(low);
  }

  /** Returns how much of a range a guess may leave, so that halving still ends within the bound. */
  private long widestRest(long range) {
    long affordable = reads < WARM_READS ? 1L << (WARM_READS - reads - 1) : 0;
    return range <= 2 * affordable ? Math.min(affordable, range - 1) : range - 1;
  }

  private CommitTime requirePresent(CommitTime found) {
    if (found.timestampSource() == TimestampSource.SEALED
        && found.version() > earliest
        && !commitLog.has(found.version())) {
      throw insideGap(found.version());
    }
    return found;
  }

  private TidelogException insideGap(long missing) {
    if (!ReplicaManifest.isHole(root, missing)) {
      return LogErrors.missingCommit(root, missing);
    }
    return new TidelogException(
        ErrorCode.VERSION_UNAVAILABLE,
        "The time "
            + asked
            + " falls in a hole in the history of "
            + root
            + ": its source had cleaned up version "
            + missing
            + " before it was copied. Choose a time within versions "
            + commitLog.list().rebuildable()
            + ".");
  }

  TidelogException beforeEarliest() {
    return new TidelogException(
        ErrorCode.TIME_BEFORE_EARLIEST,
        "The time "
            + asked
            + " is before the earliest version of "
            + root
            + " that can be found by time. Choose a time "
            + validRange()
            + ".");
  }

  TidelogException afterLatest() {
    return new TidelogException(
        ErrorCode.TIME_AFTER_LATEST,
        "The time "
            + asked
            + " is after the latest commit of "
            + root
            + ", so its answer could still change. Choose a time "
            + validRange()
            + ", or accept the latest version (a TimeBound that ends in _OR_LATEST).");
  }

  private String validRange() {
    TimestampEnablement enablement = times.enablement();
    CommitTime last = times.of(latest);
    CommitTime first = probe(earliest).or(() -> probe(earliest + 1)).orElse(last);
    String note = "";
    if (first.version() < enablement.firstVersion()
        && first.timestamp().toEpochMilli() >= enablement.firstMillis()) {
      first = times.of(enablement.firstVersion());
      note = "; earlier versions have lost their times to a copy, and can be read by version";
    }
    return "from "
        + first.timestamp()
        + " (version "
        + first.version()
        + ") to "
        + last.timestamp()
        + " (version "
        + latest
        + ")"
        + note;
  }
}
