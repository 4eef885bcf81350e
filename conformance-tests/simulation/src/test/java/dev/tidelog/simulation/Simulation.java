package dev.tidelog.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** One run of the real kernel in a simulated world. The same seed gives the same run. */
public final class Simulation {
  private final World world;
  private final Site site;
  private final List<Actor> actors = new ArrayList<>();

  private Simulation(long seed, Optional<Consumer<String>> trace) {
    this.world = new World(seed, trace);
    this.site = Site.in(world);
  }

  static Outcome run(long seed) throws InterruptedException {
    return new Simulation(seed, Optional.empty()).play();
  }

  /** Runs a seed, and reports every store call and event. */
  static Outcome trace(long seed, Consumer<String> trace) throws InterruptedException {
    return new Simulation(seed, Optional.of(trace)).play();
  }

  /** Runs seeds from 0 on, and describes the first that breaks one of the named invariants. */
  public static Optional<String> firstFailure(long seeds, List<String> invariants)
      throws InterruptedException {
    Optional<String> failure = Optional.empty();
    for (long seed = 0; seed < seeds && failure.isEmpty(); seed++) {
      Outcome outcome = run(seed);
      failure =
          outcome
              .violation()
              .filter(broken -> invariants.contains(broken.invariant().name()))
              .flatMap(broken -> outcome.failure());
    }
    return failure;
  }

  private Outcome play() throws InterruptedException {
    Scheduler scheduler = world.scheduler();
    Scenario scenario = world.scenario();
    for (int i = 1; i <= scenario.writers(); i++) {
      actors.add(new Writer(site, "writer" + i));
    }
    actors.add(new Reader(site, "reader"));
    actors.add(new Housekeeper(site, "housekeeper1"));
    actors.add(new Housekeeper(site, "housekeeper2"));
    Curator curator = new Curator(site);
    actors.add(curator);
    if (scenario.has(Scenario.Trait.COPY)) {
      actors.add(new Copier(site));
      actors.add(new ReplicaReader(site));
    }
    scheduler.spawn(curator::create);
    scheduler.run();

    world.stir();
    for (int day = 0; day < scenario.days(); day++) {
      if (world.strikes(Scenario.Trait.SCRAMBLED_MTIMES, 0.3)) {
        scheduler.after(world.untilRush(day), site.source()::scrambleMtimes);
        scheduler.after(world.untilRush(day), site.replica()::scrambleMtimes);
      }
    }
    actors.forEach(actor -> scheduler.spawn(actor::live));
    scheduler.run();

    world.calmDown();
    actors.add(new Reader(site, "newcomer"));
    scheduler.spawn(
        () -> {
          scheduler.pause(World.DAY / 24);
          for (Actor actor : actors) {
            actor.machine.resetClock();
            actor.finish();
          }
        });
    scheduler.run();
    return world.outcome();
  }
}
