package dev.tidelog.internal.recovery;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import java.util.Optional;

/**
 * Makes a replica a table of its own. That takes no commit, so the two logs stay equal until one is
 * written.
 */
public final class Promotion {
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
    return head.version();
  }
}
