package dev.tidelog.internal.recovery;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.FetchedCommits;
import dev.tidelog.internal.log.LogErrors;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one commit file says of itself, without its actions.
 *
 * @param stamp its in-commit timestamp
 * @param writerMillis its writer's clock, from {@code commitInfo.timestamp}
 * @param previousHash the hash that its writer saw the commit before it have
 */
public record CommitFacts(
    long version,
    String sha256,
    @Nullable Long stamp,
    @Nullable Long writerMillis,
    @Nullable String previousHash) {
  private static final int AHEAD = 16;

  /** Reads a commit, torn or not. The result is empty if it is missing. */
  public static Optional<CommitFacts> read(TableRoot root, long version) {
    return CommitLog.of(root).mark(version).flatMap(CommitFacts::of);
  }

  /** Returns a marked commit's facts, or empty if it has to be read for its hash and is gone. */
  public static Optional<CommitFacts> of(CommitMark mark) {
    return mark.sha256().map(hash -> of(mark.version(), hash, infoOf(mark)));
  }

  /** Reads many commits side by side, and leaves out those that are missing. */
  public static NavigableMap<Long, CommitFacts> readAll(TableRoot root, Collection<Long> versions) {
    return readAll(root, versions, version -> read(root, version));
  }

  /** Does the same, and leaves the commits in {@code fetched} for a later pass. */
  public static NavigableMap<Long, CommitFacts> readAll(
      TableRoot root, Collection<Long> versions, FetchedCommits fetched) {
    // Nothing is kept of a local commit, so the shorter read will do.
    return root.isLocal()
        ? readAll(root, versions)
        : readAll(root, versions, version -> fetched.get(version).flatMap(file -> of(file.mark())));
  }

  private static NavigableMap<Long, CommitFacts> readAll(
      TableRoot root, Collection<Long> versions, Function<Long, Optional<CommitFacts>> read) {
    NavigableMap<Long, CommitFacts> all = new TreeMap<>();
    try (ReadAhead<Optional<CommitFacts>> commits =
        root.requestEach(versions.iterator(), AHEAD, read)) {
      commits.forEachRemaining(
          commit -> commit.ifPresent(found -> all.put(found.version(), found)));
    }
    return all;
  }

  private static CommitFacts of(long version, String hash, CommitInfo info) {
    return new CommitFacts(
        version, hash, info.inCommitTimestamp(), info.timestamp(), info.previousHash());
  }

  private static CommitInfo infoOf(CommitMark mark) {
    try {
      return mark.info().orElse(CommitInfo.NONE);
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      return CommitInfo.NONE;
    }
  }

  /** Returns the best that the commit itself knows of its time. */
  public @Nullable Long ownMillis() {
    return stamp != null ? stamp : writerMillis;
  }

  /** Tells whether nothing in this commit shows that it did not follow that one. */
  public boolean mayFollow(CommitFacts earlier) {
    return (previousHash == null || previousHash.equals(earlier.sha256))
        && isNotStampedBefore(earlier);
  }

  public boolean isNotStampedBefore(CommitFacts earlier) {
    return stamp == null || earlier.stamp == null || stamp > earlier.stamp;
  }
}
