package dev.tidelog.simulation;

import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Cursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * A consumer keeps its own copy of the rows by following whichever site it is pointed at, while the
 * table is written, maintained and failed over. It stores its rows and its cursor as one.
 */
final class FollowerRun {
  private static final int EPISODES = 30;

  private final World world;
  private final Deployment deployment;
  private final CommandRunner runner;
  private final TableCommands tables;
  private final RecoveryCommands recovery;
  private final OtherEngine engine;
  private final boolean holds;
  private final double engineShare;

  private List<Long> rows = List.of();
  private Optional<String> cursor = Optional.empty();
  private Revision seen = Revision.NONE;

  /** The follower of a process that is still alive, and the site that it follows. */
  private final Map<Location, TableFollower> running = new HashMap<>();

  /** The site at which the hold must have kept everything after the cursor. */
  private Optional<Location> heldAt = Optional.empty();

  FollowerRun(World world) {
    this.world = world;
    this.deployment = new Deployment(world);
    this.runner = new CommandRunner(deployment);
    this.tables = new TableCommands(deployment, runner);
    this.recovery = new RecoveryCommands(deployment, runner);
    this.engine = new OtherEngine(deployment);
    this.holds = world.chance(0.6);
    this.engineShare = world.oneOf(List.of(0.0, 0.4));
  }

  void play() {
    while (!deployment.primary.hasTable() && !world.hasFailed()) {
      tables.create(deployment.primary.volume);
    }
    for (int i = 0; i < EPISODES && !world.hasFailed(); i++) {
      episode(deployment.primary);
    }
    runner.faultShare = 0;
    tables.appendAfresh();
    // The first try may end in an error, after which the consumer starts again.
    follow(deployment.primary);
    follow(deployment.primary);
    world.require(
        seen == deployment.primary.head(),
        Invariant.WORK_GETS_DONE,
        () -> "the follower ended at " + seen);
  }

  private void episode(Location primary) {
    switch (world.random().nextInt(16)) {
      case 0, 1, 2, 3 -> write(primary);
      case 4, 5, 6, 7 -> follow(deployment.standby().hasTable() ? deployment.pick(0.85) : primary);
      case 8, 9 -> recovery.copy(recovery.someOptions(0.8));
      case 10 -> tables.compact(primary);
      case 11 -> tables.restore(primary);
      case 12 -> tables.retain(primary);
      case 13, 14 -> outage(primary);
      default -> failOver(primary);
    }
  }

  private void write(Location site) {
    boolean appends = world.chance(0.7);
    if (world.chance(engineShare)) {
      world.scheduler().pause(world.random().nextLong(2_000, World.DAY / 24));
      if (appends) {
        engine.append(site);
      } else {
        engine.delete(site);
      }
    } else if (appends) {
      tables.append(site);
    } else {
      tables.delete(site);
    }
  }

  private void outage(Location primary) {
    write(primary);
    tables.delete(primary);
    tables.checkpoint(primary);
    world.scheduler().pause(world.random().nextLong(3 * World.DAY, 5 * World.DAY));
    if (world.chance(engineShare / 2)) {
      engine.cleanUp(primary);
      heldAt = Optional.empty();
    } else {
      tables.maintain(primary);
    }
    if (heldAt.equals(Optional.of(primary)) && seen != primary.head()) {
      world.count("follower: held through an outage");
    }
  }

  private void failOver(Location old) {
    recovery.copy(Set.of(RecoveryCommands.Option.RESYNC));
    Location standby = deployment.standby();
    if (!standby.isReplica() || standby.settled != standby.head().number() || !standby.hasTable()) {
      return;
    }
    if (world.chance(0.6)) {
      write(old);
    }
    follow(old);
    recovery.promote(standby);
    heldAt = Optional.empty();
    write(deployment.primary);
    boolean goesOn = deployment.primary != old && cursor.isPresent();
    if (follow(deployment.primary) && goesOn) {
      world.count("follower: carried on after a fail-over");
    }
  }

  /** Reads until it has caught up, and tells whether it got there. */
  private boolean follow(Location site) {
    if (!running.containsKey(site) || world.chance(0.4)) {
      running.clear();
    }
    CommandRunner.Result<Boolean> result =
        runner.run("follow", site.name, CommandRunner.Effect.WRITES, () -> drain(site));
    if (result.value().isPresent()) {
      world.require(
          seen == site.head()
              || (site.isReplica()
                  && (seen.number() > site.head().number()
                      || !site.commits.containsKey(site.head().number()))),
          Invariant.READS_ARE_TRUE,
          () -> result + " was caught up at " + seen + ", and " + site + " is at " + site.head());
      heldAt = Optional.of(site).filter(at -> holds && at == deployment.primary && !at.isReplica());
      return true;
    }
    running.clear();
    heldAt = heldAt.filter(site::equals);
    result
        .error()
        .map(TidelogException::code)
        .filter(code -> code != ErrorCode.STORAGE_FAILURE)
        .ifPresent(
            code -> {
              boolean isTrue =
                  code == ErrorCode.CURSOR_DIVERGED
                      ? !site.head().includes(seen)
                      : code == ErrorCode.VERSION_UNAVAILABLE
                          && heldAt.isEmpty()
                          && lacksSomething(site);
              world.require(isTrue, Invariant.ERRORS_ARE_HONEST, () -> result + ", after " + seen);
              world.count("follower: " + code);
              cursor = Optional.empty();
              seen = Revision.NONE;
              heldAt = Optional.empty();
            });
    return false;
  }

  /** Tells whether a commit or a file is gone that reading on from the cursor needs. */
  private boolean lacksSomething(Location site) {
    long first =
        cursor.isEmpty() ? site.head().number() : Math.min(seen.number(), site.head().number());
    return LongStream.rangeClosed(first, site.head().number())
        .anyMatch(
            version ->
                !site.commits.containsKey(version)
                    || deployment.inspector.rows(site, version).isEmpty());
  }

  private boolean drain(Location site) {
    TableFollower follower =
        running.computeIfAbsent(
            site,
            unused -> {
              Table table = Table.open(site.uri(), deployment.machine.options());
              TableFollower fresh =
                  cursor
                      .map(text -> TableFollower.after(table, Cursor.parse(text)))
                      .orElseGet(() -> TableFollower.of(table));
              return holds ? fresh.holding("consumer", Duration.ofDays(1000)) : fresh;
            });
    for (Optional<TableFollower.Batch> batch = follower.poll();
        batch.isPresent();
        batch = follower.poll()) {
      apply(batch.get(), site);
      follower.acknowledge(batch.get().cursor());
    }
    return true;
  }

  private void apply(TableFollower.Batch batch, Location site) {
    List<Long> after = new ArrayList<>(batch.isSnapshot() ? List.of() : rows);
    Set<Long> deleted = new HashSet<>();
    for (Row row : batch.rows().toList()) {
      Long id = row.getLong("id");
      boolean isChange =
          row.getString("_change_type").equals("insert")
              ? after.add(id) && !deleted.contains(id)
              : after.remove(id) && deleted.add(id);
      world.require(
          isChange,
          Invariant.READS_ARE_TRUE,
          () -> "the follower got " + row + ", which is no change to " + rows);
    }
    Collections.sort(after);
    Revision truth = site.head().at(batch.cursor().version());
    world.require(
        after.equals(truth.rows()) && (cursor.isEmpty() || truth.parent.equals(Optional.of(seen))),
        Invariant.READS_ARE_TRUE,
        () -> "the follower went from " + seen + " to the rows " + after + " at " + truth);
    world.count(
        batch.isSnapshot()
            ? "follower: snapshot"
            : deleted.isEmpty() ? "follower: commit" : "follower: commit with deletes");
    rows = after;
    cursor = Optional.of(batch.cursor().toString());
    seen = truth;
  }
}
