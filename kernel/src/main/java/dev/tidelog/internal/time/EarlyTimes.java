package dev.tidelog.internal.time;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The times of versions that carry none: sealed, recorded by a copy, or else from mtimes. */
final class EarlyTimes {
  /** Up to this many new versions are looked at one by one, instead of by a listing. */
  private static final int MAX_STATS = 50;

  private final TableRoot root;
  private final CommitLog commitLog;
  private final long last;
  private final SealedTimes sealed;
  private final NavigableMap<Long, ReplicaManifest.RecordedTime> recorded;
  private final Map<Long, Boolean> hashMatches = new ConcurrentHashMap<>();
  private final NavigableMap<Long, Long> raised;

  /** Covers the versions up to {@code last}, and takes over what an earlier instance found. */
  EarlyTimes(LogState head, long last, @Nullable EarlyTimes earlier) {
    this.root = head.root();
    this.commitLog = CommitLog.of(root);
    this.last = last;
    this.sealed = earlier == null ? SealedTimes.of(head) : earlier.sealed;
    this.recorded =
        ReplicaManifest.read(root, head.metadata().id())
            .map(ReplicaManifest::times)
            .orElse(Collections.emptyNavigableMap());
    this.raised = earlier == null ? new ConcurrentSkipListMap<>() : earlier.raised;
  }

  long last() {
    return last;
  }

  /** Returns a version's time. A sealed one outlives its commit; the others do not. */
  Optional<CommitTime> find(long version) {
    Long millis = sealed.millisByVersion().get(version);
    ReplicaManifest.RecordedTime copied = recorded.get(version);
    if (millis == null && copied != null && isForThisCommit(version, copied)) {
      millis = copied.millis();
    }
    if (millis == null && sealed.millisByVersion().higherKey(version) != null) {
      // A replica can hold commits that its source had cleaned up before it dropped the feature.
      millis = commitLog.info(version).orElse(CommitInfo.NONE).inCommitTimestamp();
    }
    if (millis != null) {
      return Optional.of(
          new CommitTime(version, Instant.ofEpochMilli(millis), TimestampSource.SEALED));
    }
    return Optional.ofNullable(fileTimes().get(version))
        .map(
            time -> new CommitTime(version, Instant.ofEpochMilli(time), TimestampSource.FILE_TIME));
  }

  private boolean isForThisCommit(long version, ReplicaManifest.RecordedTime time) {
    Boolean matches = hashMatches.get(version);
    if (matches == null) {
      matches = commitLog.sha256(version).filter(time.commitSha256()::equals).isPresent();
      hashMatches.put(version, matches);
    }
    return matches;
  }

  private NavigableMap<Long, Long> fileTimes() {
    long next = raised.isEmpty() ? 0 : raised.lastKey() + 1;
    if (next > 0 && last - next < MAX_STATS) {
      for (long version = next; version <= last; version++) {
        long at = version;
        commitLog.stat(version).ifPresent(commit -> raise(at, commit));
      }
    } else {
      LogListing listing = commitLog.list(next, last);
      NavigableMap<Long, Entry> files = new TreeMap<>(listing.commits());
      // Old cleanups could leave a checkpoint without its commit, and its mtime is all there is.
      listing
          .checkpoints()
          .forEach(
              checkpoint -> files.putIfAbsent(checkpoint.version(), checkpoint.parts().get(0)));
      files.forEach(this::raise);
    }
    return raised;
  }

  /** Keeps a file time after the previous version's time, and before a later one on record. */
  private void raise(long version, Entry file) {
    Map.Entry<Long, Long> lower = raised.lowerEntry(version);
    long floor =
        lower == null ? Long.MIN_VALUE : onRecord(lower.getKey()).orElse(lower.getValue()) + 1;
    long ceiling = onRecord(version + 1).map(following -> following - 1).orElse(Long.MAX_VALUE);
    Map.Entry<Long, Long> later = sealed.millisByVersion().higherEntry(version);
    if (later != null) {
      ceiling = Math.min(ceiling, later.getValue() - (later.getKey() - version));
    }
    raised.put(version, Math.max(floor, Math.min(ceiling, file.modified().toEpochMilli())));
  }

  private Optional<Long> onRecord(long version) {
    return Optional.ofNullable(sealed.millisByVersion().get(version))
        .or(
            () ->
                Optional.ofNullable(recorded.get(version))
                    .filter(time -> isForThisCommit(version, time))
                    .map(ReplicaManifest.RecordedTime::millis));
  }
}
