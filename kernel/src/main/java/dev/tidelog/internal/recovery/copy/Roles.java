package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.ReplicaManifest;
import java.util.Optional;

/** Keeps a copy from running the wrong way round, which would leave no table that takes commits. */
final class Roles {
  private Roles() {}

  static void requireRightWayRound(
      TableRoot source, TableRoot replica, Standing standing, CopySettings settings) {
    if (standing.settled() >= 0
        || standing.replica().latestVersion() < 0
        || settings.has(CopySettings.Option.RESYNC)) {
      return;
    }
    Optional<ReplicaManifest> theirs = ReplicaManifest.read(source);
    boolean isReplica = standing.manifest().map(ReplicaManifest::source).isPresent();
    if (!isReplica
        && theirs
            .map(ReplicaManifest::source)
            .equals(Optional.of(replica.store().root().toString()))) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          source
              + " is itself a replica of "
              + replica
              + ". Nothing was changed. Swap the two, or, to fail over, run 'tidelog promote' on it first.");
    }
    Optional<Long> promoted = standing.manifest().map(ReplicaManifest::promotedMillis);
    if (promoted.isPresent()
        && theirs
            .map(ReplicaManifest::promotedMillis)
            .filter(later -> later >= promoted.get())
            .isEmpty()) {
      throw promoted(replica);
    }
  }

  static TidelogException promoted(TableRoot replica) {
    return new TidelogException(
        ErrorCode.REPLICA_DIVERGED,
        replica
            + " was promoted, and is a table of its own. Stop copying to it, or pass --resync to make it a replica again.");
  }
}
