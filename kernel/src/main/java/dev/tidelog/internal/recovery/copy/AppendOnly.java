package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.recovery.audit.Fork;
import java.util.Optional;

/**
 * What a copy does for a replica that takes no edit. The {@link Deleter} holds the rule itself;
 * this refuses early, before anything is copied.
 */
final class AppendOnly {
  private AppendOnly() {}

  /** Returns the settings with what the replica has recorded. */
  static CopySettings applied(CopySettings asked, TableRoot replica) {
    CopySettings settings =
        Deleter.APPEND_ONLY.existsIn(replica) ? asked.with(CopySettings.Option.APPEND_ONLY) : asked;
    if (settings.has(CopySettings.Option.APPEND_ONLY)
        && settings.has(CopySettings.Option.PRUNE)
        && settings.pruneAfter().isZero()) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          replica
              + " is append-only, and pruning at once would let a vacuum at the source delete from it. Nothing was changed. Give it a window of its own with Replication.withPruneAfter.");
    }
    return settings;
  }

  /** Records the choice, in a table that is a replica by now. */
  static void record(CopySettings settings, TableRoot replica) {
    if (settings.has(CopySettings.Option.APPEND_ONLY)
        && !settings.has(CopySettings.Option.PREVIEW)
        && !Deleter.APPEND_ONLY.existsIn(replica)) {
      Deleter.APPEND_ONLY.write(
          replica, RecordFile.blank().with("since", replica.environment().clock().millis()));
    }
  }

  /** Refuses a fork to be set aside, and an edit of a commit that the replica has. */
  static void requireNoEdit(
      CopySettings settings,
      TableRoot source,
      TableRoot replica,
      ReplicaStatus status,
      Optional<Fork> fork) {
    if (!settings.has(CopySettings.Option.APPEND_ONLY)) {
      return;
    }
    // A resync that makes a table append-only first sets its own versions aside.
    boolean isRecorded = Deleter.APPEND_ONLY.existsIn(replica);
    if (fork.isPresent() && isRecorded) {
      throw refusal(replica, "has forked from " + source + " at version " + fork.get().version());
    }
    status
        .amended()
        .headMap(fork.map(Fork::version).orElse(Long.MAX_VALUE), false)
        .forEach(
            (version, hash) -> {
              if (CommitLog.of(replica)
                  .sha256(version)
                  .filter(own -> !own.equals(hash))
                  .isPresent()) {
                throw refusal(
                    replica,
                    "has version " + version + " as it was before it was edited in " + source);
              }
            });
  }

  private static TidelogException refusal(TableRoot replica, String cause) {
    return new TidelogException(
        ErrorCode.REPLICA_DIVERGED,
        replica
            + " is append-only, and "
            + cause
            + ". Nothing was copied. If the source is in the wrong, put the replica's commit back there. Otherwise copy to a new place, or delete "
            + replica.describe(Deleter.APPEND_ONLY.path())
            + " to lift the rule.");
  }
}
