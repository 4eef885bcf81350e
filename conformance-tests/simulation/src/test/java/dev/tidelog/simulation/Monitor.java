package dev.tidelog.simulation;

import static java.util.Objects.requireNonNull;

import dev.tidelog.Warehouse;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.recovery.TableStatus;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Asks for the standby's status after each episode, and holds its recovery point against what the
 * primary really had then.
 */
final class Monitor {
  /** How far a copy's clock may be off, and what the monitor is told of that. */
  static final long MAX_SKEW = World.DAY / 24;

  private final Deployment deployment;
  private final World world;
  private final World quiet = new World(0, Optional.empty());
  private final Map<Location, NavigableMap<Long, Revision>> heads = new HashMap<>();
  private long changesSeen = -1;

  Monitor(Deployment deployment) {
    this.deployment = deployment;
    this.world = deployment.world;
    for (Location site : deployment.sites) {
      NavigableMap<Long, Revision> byTime = new TreeMap<>();
      heads.put(site, byTime);
      site.volume.observe(
          new Volume.Observer() {
            @Override
            public void written(String path, Volume.Blob file, Operation by) {
              byTime.put(world.now(), site.head());
            }

            @Override
            public void deleted(String path, Volume.Blob file, Operation by) {
              byTime.put(world.now(), site.head());
            }
          });
    }
  }

  void look() {
    Location replica = deployment.standby();
    long changes = deployment.sites.stream().mapToLong(site -> site.changes).sum();
    if (changes == changesSeen || !replica.isReplica() || !replica.hasTable()) {
      return;
    }
    changesSeen = changes;
    quiet.scheduler().pause(world.now() - quiet.now());
    Machine machine = new Machine(quiet, "monitor", List.of(replica.volume));
    Optional<Instant> point =
        Warehouse.at(
                replica.uri(),
                machine.options(Map.of(RecoveryPoint.MAX_CLOCK_SKEW, Long.toString(MAX_SKEW))))
            .status()
            .tables()
            .get(0)
            .value()
            .flatMap(TableStatus::recoveryPoint);
    world.count(point.isPresent() ? "verdict: status known" : "verdict: status unknown");
    NavigableMap<Long, Revision> source = requireNonNull(heads.get(deployment.primary));
    // A resync can change the source's history within the allowance, so any head since the point
    // will do.
    point
        .map(time -> source.lowerEntry(time.toEpochMilli()))
        .ifPresent(
            then ->
                world.require(
                    source.tailMap(then.getKey(), true).values().stream().anyMatch(replica::has)
                        || deployment.catalog.gapWasFilled,
                    Invariant.A_RECOVERY_POINT_IS_TRUE,
                    () ->
                        replica
                            + " has "
                            + replica.head()
                            + ", and is said to be current at "
                            + point
                            + ", when its source had "
                            + then.getValue()));
  }
}
