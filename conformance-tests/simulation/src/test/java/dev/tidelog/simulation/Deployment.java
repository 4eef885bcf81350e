package dev.tidelog.simulation;

import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.schema.TableDefinition;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The two sites of an operator run, the folders that can be mistaken for them, and the model. */
final class Deployment {
  final World world;
  final Catalog catalog;
  final Inspector inspector = new Inspector();
  final ForeignFiles foreign;
  final Machine machine;
  final List<Location> sites;

  /** An empty place, for a copy as of a time. */
  final Volume spare;

  /** The site that the operator last made the one that takes writes. */
  Location primary;

  /** A shallow clone, its replica, and the store that holds the files of its parent. */
  final Volume clone;

  final Volume cloneReplica;
  final Volume elsewhere;

  private long rowsMade;

  Deployment(World world) {
    this.world = world;
    this.catalog = new Catalog(world);
    this.primary = new Location(world, catalog, world.scenario().source(), "east");
    this.sites = List.of(primary, new Location(world, catalog, world.scenario().replica(), "west"));
    this.foreign = new ForeignFiles(world);
    List<Volume> volumes = new ArrayList<>(foreign.folders().values());
    sites.forEach(site -> volumes.add(site.volume));
    this.spare = new Volume(world, world.scenario().source(), "spare");
    volumes.add(spare);
    this.clone = new Volume(world, world.scenario().source(), "clone");
    this.cloneReplica = new Volume(world, world.scenario().replica(), "clone-replica");
    this.elsewhere = Volume.top(world, world.scenario().source());
    volumes.addAll(List.of(clone, cloneReplica, elsewhere));
    this.machine = new Machine(world, "operator", volumes);
  }

  Location standby() {
    return otherThan(primary);
  }

  Location otherThan(Location site) {
    return sites.get(1 - sites.indexOf(site));
  }

  /** Picks the primary with a probability, and else the standby. */
  Location pick(double primaryShare) {
    return world.chance(primaryShare) ? primary : standby();
  }

  /** Reading checkpoints is much of a run's cost, and outages ask for them, so they come later. */
  TableDefinition definition() {
    return Curator.definition(world.scenario())
        .withProperty(TableProperties.SYMLINK_MANIFESTS, Boolean.toString(world.isOneIn(7)))
        .withProperty(
            "delta.checkpointInterval",
            Integer.toString(3 * world.scenario().checkpointInterval()));
  }

  long newRow() {
    return ++rowsMade;
  }

  LocalDate today() {
    return LocalDate.ofEpochDay(world.now() / World.DAY);
  }

  /** Announces a change that is made straight to a volume, past Tidelog, and counts it. */
  Operation outsideChange(String who, String what, Location site) {
    world.count(who + ": " + what);
    world.note(who, "BEGINS", what + " at " + site);
    return new Operation(who, what, world.now(), -1);
  }
}
