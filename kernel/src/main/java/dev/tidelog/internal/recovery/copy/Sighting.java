package dev.tidelog.internal.recovery.copy;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one round of a copy notes before it lists the source, so that it can record a {@link
 * RecoveryPoint} once the replica has all that the listing showed.
 *
 * @param upstream the source's own point, if the source is a replica: a copy of it is no more
 *     current than it is
 * @param glance both logs from {@code glanceVersion} on, if a later copy is to go by them
 */
record Sighting(
    Instant time,
    boolean sourceIsReplica,
    Optional<RecoveryPoint> upstream,
    long glanceVersion,
    RecoveryPoint.@Nullable Digests glance) {
  /**
   * Takes the notes. {@code expected} is the version at which the two are thought to be level, or
   * -1.
   */
  static Sighting now(TableRoot source, TableRoot replica, CopySettings settings, long expected) {
    Instant time = replica.environment().clock().instant();
    boolean isReplica = ReplicaManifest.read(source).map(ReplicaManifest::source).isPresent();
    boolean glances = settings.has(CopySettings.Option.GLANCE) && !isReplica && expected >= 0;
    return new Sighting(
        time,
        isReplica,
        isReplica ? RecoveryPoint.read(source) : Optional.empty(),
        expected,
        glances ? Glance.take(source, replica, expected, settings) : null);
  }

  /** Returns the point of a replica that has just reached the source's version, if one is known. */
  Optional<RecoveryPoint> reached(
      TableContext source, TableRoot replica, String tableId, long version, boolean wasLevel) {
    Optional<Instant> current =
        !sourceIsReplica
            ? Optional.of(time)
            : upstream
                .filter(
                    point -> point.version() <= version && point.holdsFor(source.log().latest()))
                .map(RecoveryPoint::currentAt);
    return current.map(
        at ->
            new RecoveryPoint(
                tableId,
                version,
                CommitLog.of(replica).sha256(version).orElse(null),
                at,
                wasLevel && version == glanceVersion ? glance : null));
  }
}
