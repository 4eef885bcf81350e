package dev.tidelog.simulation;

import java.util.ArrayList;
import java.util.List;

/** Writers, readers, housekeepers and a copy work on one table at the same time. */
final class ConcurrentRun {
  private final World world;
  private final Site site;
  private final List<Actor> actors = new ArrayList<>();

  ConcurrentRun(World world) {
    this.world = world;
    this.site = Site.in(world);
  }

  void play() throws InterruptedException {
    Scheduler scheduler = world.scheduler();
    Scenario scenario = world.scenario();
    for (int i = 1; i <= scenario.writers(); i++) {
      actors.add(new Writer(site, "writer" + i));
    }
    if (scenario.has(Scenario.Trait.SINKS)) {
      actors.add(new Streamer(site, "streamer1"));
      actors.add(new Streamer(site, "streamer2"));
    }
    actors.add(new Reader(site, "reader"));
    actors.add(new Housekeeper(site, "housekeeper1"));
    actors.add(new Housekeeper(site, "housekeeper2"));
    Curator curator = new Curator(site);
    actors.add(curator);
    if (scenario.has(Scenario.Trait.ERASURE)) {
      actors.add(new Eraser(site));
    }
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
  }
}
