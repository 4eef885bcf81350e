package dev.tidelog.internal.time;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The time of each version up to one head, whose properties say where the times come from. */
public final class CommitTimes {
  /** What stays true while a table only grows. */
  static final class Cache {
    private final KnownStamps stamps = new KnownStamps();
    private volatile @Nullable EarlyTimes early;
  }

  private final LogState head;
  private final TimestampEnablement enablement;
  private final Cache cache;

  CommitTimes(LogState head, TimestampEnablement enablement, Cache cache) {
    this.head = head;
    this.enablement = enablement;
    this.cache = cache;
  }

  public LogState head() {
    return head;
  }

  public TimestampEnablement enablement() {
    return enablement;
  }

  /** Returns a version's time, or fails: {@code VERSION_UNAVAILABLE} if its commit is gone. */
  public CommitTime of(long version) {
    return find(version)
        .orElseThrow(
            () -> {
              if (version == head.version() && isBeingCopied()) {
                return new TidelogException(
                    ErrorCode.VERSION_UNAVAILABLE,
                    "The replica "
                        + head.root()
                        + " has version "
                        + version
                        + " but not yet the commit that holds its time. Read by version, or let Replication.copy finish.");
              }
              LogListing log = head.log().list();
              List<VersionRange> available = log.rebuildable();
              boolean expected =
                  !available.isEmpty()
                      && (version < log.start().orElse(available.get(0).first())
                          || version > head.version()
                          || ReplicaManifest.isHole(head.root(), version));
              return expected
                  ? LogErrors.unavailable(head.root(), version, available)
                  : LogErrors.missingCommit(head.root(), version);
            });
  }

  /**
   * Returns a version's time, or empty if it went with its commit. A commit that should carry its
   * time and does not fails with {@code CORRUPT_LOG}.
   */
  public Optional<CommitTime> find(long version) {
    if (version < 0 || version > head.version()) {
      return Optional.empty();
    }
    if (version < enablement.firstVersion()) {
      return early().find(version);
    }
    OptionalLong cached = cache.stamps.of(version);
    if (cached.isPresent()) {
      return Optional.of(inCommit(version, cached.getAsLong()));
    }
    Optional<CommitInfo> info =
        version == head.version()
            ? head.mark().flatMap(mark -> mark.info())
            : head.log().info(version);
    Optional<CommitTime> time = info.flatMap(found -> find(version, found));
    time.ifPresent(found -> cache.stamps.remember(version, found.timestamp().toEpochMilli()));
    return time;
  }

  /** Does the same for a caller that has the commit's provenance at hand. */
  public Optional<CommitTime> find(long version, CommitInfo info) {
    if (version < enablement.firstVersion()) {
      return early().find(version);
    }
    Long stamp = info.inCommitTimestamp();
    if (stamp == null) {
      // Before the log's start it is a stray, from a writer that stalled since before timestamps.
      if (version < head.log().list().start().orElse(0L)) {
        return Optional.empty();
      }
      throw LogErrors.missingTimestamp(head.root(), version);
    }
    return Optional.of(inCommit(version, stamp));
  }

  /**
   * Returns the time of the version before one, unless the later commit disowns the file that it
   * comes from. A writer that stalls past a cleanup can leave one under a number that is long gone.
   */
  Optional<CommitTime> before(long version) {
    Optional<CommitTime> time = find(version - 1);
    if (time.filter(found -> found.timestampSource() == TimestampSource.IN_COMMIT).isEmpty()) {
      return time;
    }
    TableRoot root = head.root();
    Optional<CommitMark> earlier = CommitLog.of(root).mark(version - 1);
    return earlier
        .filter(
            mark ->
                CommitLog.of(root)
                    .info(version)
                    .filter(later -> vouches(later, mark, root))
                    .isPresent())
        .flatMap(mark -> mark.info())
        .flatMap(info -> find(version - 1, info));
  }

  /** Returns at most two versions in a range, next to a time, whose times cost no request. */
  long[] knownAround(long millis, long first, long end) {
    return cache.stamps.around(millis, first, end);
  }

  /** Reads at most so many of the evenly spaced times from which later searches start. */
  void readLandmarks(long first, int count) {
    for (int i = 0; i < count; i++) {
      OptionalLong version =
          cache.stamps.nextLandmark(Math.max(first, enablement.firstVersion()), head.version());
      if (version.isEmpty()) {
        return;
      }
      try {
        find(version.getAsLong());
      } catch (TidelogException failure) {
        // Damage is for the search that needs this commit to report.
        if (!LogErrors.isDamage(failure)) {
          throw failure;
        }
      }
    }
  }

  /** Tells whether a commit names another as its predecessor, or names none. */
  static boolean vouches(CommitInfo later, CommitMark earlier, TableRoot root) {
    String hash = later.previousHash();
    return hash == null || earlier.sha256().filter(hash::equals).isPresent();
  }

  /** Across a hole, a copy delivers a version's checkpoint before its commit. */
  private boolean isBeingCopied() {
    return ReplicaManifest.read(head.root(), head.metadata().id())
        .filter(manifest -> manifest.source() != null && manifest.settled() < head.version())
        .isPresent();
  }

  private static CommitTime inCommit(long version, long millis) {
    return new CommitTime(version, Instant.ofEpochMilli(millis), TimestampSource.IN_COMMIT);
  }

  private EarlyTimes early() {
    long last = Math.min(head.version(), enablement.firstVersion() - 1);
    EarlyTimes early = cache.early;
    if (early == null || early.last() < last) {
      early = new EarlyTimes(head, last, early);
      cache.early = early;
    }
    return early;
  }
}
