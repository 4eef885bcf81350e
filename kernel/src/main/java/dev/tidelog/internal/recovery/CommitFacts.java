package dev.tidelog.internal.recovery;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogErrors;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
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
    return CommitLog.of(root)
        .mark(version)
        .flatMap(mark -> mark.sha256().map(hash -> of(version, hash, infoOf(mark))));
  }

  /** Reads many commits side by side, and leaves out those that are missing. */
  public static NavigableMap<Long, CommitFacts> readAll(TableRoot root, Collection<Long> versions) {
    NavigableMap<Long, CommitFacts> all = new TreeMap<>();
    try (ReadAhead<Optional<CommitFacts>> commits =
        ReadAhead.map(
            root.environment().workers(),
            versions.iterator(),
            AHEAD,
            version -> read(root, version))) {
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
