package dev.tidelog.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A follower that applies what it gets always equals the table at its cursor. */
class FollowerSimulationTest {
  private static final long SEEDS = Long.getLong("follower.seeds", 50);

  private interface Run {
    void play(World world) throws InterruptedException;
  }

  @Test
  void throughCrashesMaintenanceAndFailOver() throws InterruptedException {
    requireSound(
        SEEDS,
        world -> new FollowerRun(world).play(),
        "follower: snapshot",
        "follower: commit with deletes",
        "follower: held through an outage",
        "follower: carried on after a fail-over",
        "follower: CURSOR_DIVERGED",
        "follower: VERSION_UNAVAILABLE",
        "operator crashed: follow");
  }

  @Test
  void besideWritersAndHousekeepersThatStall() throws InterruptedException {
    requireSound(
        4 * SEEDS,
        FollowerSimulationTest::race,
        "subscriber: commit under a hold",
        "subscriber: fell behind");
  }

  private static void race(World world) throws InterruptedException {
    Site site = Site.in(world);
    Curator curator = new Curator(site);
    List<Actor> actors =
        List.of(
            curator,
            new Writer(site, "writer1"),
            new Writer(site, "writer2"),
            new Housekeeper(site, "housekeeper1"),
            new Housekeeper(site, "housekeeper2"),
            new Subscriber(site, "subscriber", world.chance(0.5)));
    Scheduler scheduler = world.scheduler();
    scheduler.spawn(curator::create);
    scheduler.run();
    world.stir();
    actors.forEach(actor -> scheduler.spawn(actor::live));
    scheduler.run();
    world.calmDown();
    scheduler.spawn(actors.get(actors.size() - 1)::finish);
    scheduler.run();
  }

  private static void requireSound(long seeds, Run run, String... events)
      throws InterruptedException {
    Map<String, Long> counts = new TreeMap<>();
    Long replay = Long.getLong("follower.replay");
    List<String> failures = new ArrayList<>();
    for (long seed : replay != null ? new long[] {replay} : LongStream.range(0, seeds).toArray()) {
      World world = new World(seed, Optional.ofNullable(replay).map(unused -> System.out::println));
      run.play(world);
      world
          .outcome()
          .failure()
          .map(text -> text.replace("simulation.replay", "follower.replay"))
          .ifPresent(failures::add);
      world.outcome().counts().forEach((event, times) -> counts.merge(event, times, Long::sum));
    }
    counts.keySet().retainAll(Set.of(events));
    System.out.println(seeds + " seeds: " + counts);
    assertThat(failures).isEmpty();
    assertThat(counts).as("what the runs must have been through").containsKeys(events);
  }
}
