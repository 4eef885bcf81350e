package dev.tidelog.internal.recovery;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import java.util.List;
import java.util.Optional;

/**
 * Makes a replica a table of its own. That takes no commit, so the two logs stay equal until one is
 * written. Only the replica of a catalog-managed table gets one, which takes it out of the catalog,
 * and a materialized one, which names its own copies of files.
 */
public final class Promotion {
  private static final String OPERATION = "PROMOTE";

  private Promotion() {}

  /** Returns the table's latest version. A table that is no replica stays as it is. */
  public static long run(TableContext table) {
    TableRoot root = table.root();
    LogState head = table.log().latest().requireReadable();
    Optional<ReplicaManifest> manifest = ReplicaManifest.read(root, head.metadata().id());
    if (manifest.isPresent() && manifest.get().source() != null) {
      long now = root.environment().clock().millis();
      String hash = CommitLog.of(root).sha256(head.version()).orElse(null);
      String id = root.environment().newId().toString();
      // The lineage comes first, so that no commit can be made without it.
      Lineage.of(root, manifest)
          .with(new Lineage.Takeover(id, head.version(), hash, now))
          .write(root);
      ReplicaManifest promoted = manifest.get().upTo(head.version()).promotedAt(now);
      // A copy that died between a checkpoint and its commit will not bring that commit now.
      (hash == null && !promoted.isHole(head.version())
              ? promoted.withHole(new VersionRange(head.version(), head.version()))
              : promoted)
          .write(root);
    }
    if (manifest.filter(own -> own.source() != null || own.promotedMillis() != null).isPresent()) {
      // A promotion that died after its manifest has left these behind.
      for (RecordFile record : List.of(RecoveryPoint.FILE, Deleter.APPEND_ONLY)) {
        if (record.existsIn(root)) {
          record.delete(root);
        }
      }
    }
    long version = isStillToLeaveItsCatalog(head) ? leaveCatalog(table) : head.version();
    return MaterializedFiles.of(root).isOn()
        ? table.committer().commit(ExternalFiles::relocation).state().version()
        : version;
  }

  /** Tells whether a table that is no replica still lacks a commit of its promotion. */
  public static boolean isUnfinished(LogState head) {
    return isStillToLeaveItsCatalog(head) || ExternalFiles.relocation(head).isPresent();
  }

  /**
   * Tells whether a promotion has not yet dropped {@code catalogManaged}. A table that was put
   * under a catalog after its promotion has a later version than that of the takeover.
   */
  public static boolean isStillToLeaveItsCatalog(LogState head) {
    if (!CatalogRules.lacksItsCatalog(head)) {
      return false;
    }
    Optional<ReplicaManifest> manifest = ReplicaManifest.read(head.root(), head.metadata().id());
    return manifest.map(ReplicaManifest::promotedMillis).isPresent()
        && Lineage.of(head.root(), manifest).takeovers().stream()
            .anyMatch(takeover -> takeover.version() == head.version());
  }

  /** Tells whether a version is one of the commits that a promotion may add. */
  public static boolean made(TableRoot root, long version) {
    return CommitLog.of(root)
        .info(version)
        .map(info -> info.json().text("operation"))
        .filter(List.of(OPERATION, ExternalFiles.OPERATION)::contains)
        .isPresent();
  }

  private static long leaveCatalog(TableContext table) {
    return table
        .committer()
        .commit(
            head ->
                Optional.of(head)
                    .filter(Promotion::isStillToLeaveItsCatalog)
                    .map(
                        state ->
                            state.metadata().withProperty(TableProperties.CATALOG_TABLE_ID, null))
                    .map(
                        metadata ->
                            Change.of(OPERATION, List.of(metadata))
                                .dropping(TableFeature.CATALOG_MANAGED)
                                .withoutCleanup()))
        .state()
        .version();
  }
}
