package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.reachability.ForeignFiles;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.Fork;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.util.List;

/** Keeps a copy from running the wrong way round, or into the wrong folder. */
final class Roles {
  private Roles() {}

  /**
   * Refuses to make a table follow one of its own replicas, which would leave no table that takes
   * commits. No option overrides this. A place that is wholly empty may be filled again that way.
   */
  static void requireNotSwapped(LogInventory source, LogInventory target) {
    if (target.isReplica() && TableFolders.isReplicaOf(target.manifest(), source.root())) {
      return;
    }
    // Under another mount or host name the source's manifest does not show whose replica it is.
    // But a replica is never ahead of its source, unless that has lost commits.
    boolean isSwapped =
        TableFolders.isReplicaOf(source.manifest(), target.root())
            || (source.isReplica() && !target.isReplica() && target.latest() >= source.latest());
    if (isSwapped && (target.latest() >= 0 || !target.root().list("").isEmpty())) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          source.root()
              + " is itself a replica, and "
              + target.root()
              + " is the table that it follows. Nothing was changed. Swap the two. To fail over, run Recovery.promote on the replica first; to mend the table, run Recovery.repairFrom the replica.");
    }
  }

  /** Refuses to put commits in a table whose versions only its catalog may give out. */
  static void requireNoCatalog(LogInventory target) {
    if (!target.isReplica() && CatalogRules.isManaged(target.files(), target.listing())) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          target.root()
              + " is managed by a catalog (catalogManaged), which would not know of the commits that a copy brings. Nothing was changed. Copy to an empty folder.");
    }
  }

  /** Tells whether the target was promoted, and the source has not taken over from it since. */
  static boolean isTargetTheNewerPrimary(LogInventory source, LogInventory target) {
    return target.manifest().map(ReplicaManifest::promotedMillis).isPresent()
        && !source.lineage().succeeds(target.lineage());
  }

  /**
   * Refuses a folder with no log that holds anything but this table's files. Those are there if a
   * first copy died, or another tool has delivered data before the log.
   */
  static void requireRoomForAReplica(TableRoot source, LogInventory target, String tableId) {
    if (!target.isReplica() || !target.manifest().orElseThrow().tableId().equals(tableId)) {
      ForeignFiles.requireNone(
          target.root(), file -> new SameBytes(file.path()).in(source, target.root()));
    }
  }

  static TidelogException promoted(TableRoot replica) {
    return new TidelogException(
        ErrorCode.REPLICA_DIVERGED,
        replica
            + " was promoted, and is a table of its own. Stop copying to it, or use Replication.withResync to make it a replica again.");
  }

  static TidelogException forked(TableRoot source, TableRoot replica, Fork fork) {
    return new TidelogException(
        ErrorCode.REPLICA_DIVERGED,
        replica
            + (fork.blamesTheSource() ? " differs from " : " has forked from ")
            + source
            + " at version "
            + fork.version()
            + ": "
            + fork.reason()
            + ". Nothing more was copied. "
            + fork.remedy());
  }

  static TidelogException otherTable(TableRoot source, TableRoot replica, List<String> ids) {
    return new TidelogException(
        ErrorCode.REPLICA_DIVERGED,
        replica
            + " is another table (id "
            + ids.get(0)
            + ") than "
            + source
            + " (id "
            + ids.get(1)
            + "). Nothing was changed. Copy to an empty folder.");
  }
}
