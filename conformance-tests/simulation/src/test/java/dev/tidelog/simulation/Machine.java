package dev.tidelog.simulation;

import dev.tidelog.SimulatedOptions;
import dev.tidelog.TableOptions;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** Where one actor runs: a clock of its own, and a process that can stall, fail and die. */
final class Machine {
  private static final long MAX_CALLS_IN_ONE_OPERATION = 20_000;

  private final World world;
  private final String name;
  private final List<Volume> volumes;
  private Operation operation;
  private long skew;
  private boolean dead;

  Machine(World world, String name, List<Volume> volumes) {
    this.world = world;
    this.name = name;
    this.volumes = volumes;
    this.operation = new Operation(name, "start", world.now(), -1);
  }

  TableOptions options() {
    return options(Map.of());
  }

  TableOptions options(Map<String, String> conf) {
    return SimulatedOptions.of(
        new Environment(
            this::open,
            new SkewedClock(),
            world.random(),
            duration -> world.scheduler().pause(duration.toMillis()),
            Runnable::run,
            Runnable::run,
            conf));
  }

  Store open(URI root) throws IOException {
    for (Volume volume : volumes) {
      if (volume.root().equals(root)) {
        return new SimulatedStore(world, this, volume);
      }
    }
    throw new IOException("The simulation has no store at " + root);
  }

  /** Starts an operation, in a new process if the last one died. */
  Operation begin(String what, long head) {
    dead = false;
    operation = new Operation(name, what, world.now(), head);
    note("BEGINS", what);
    return operation;
  }

  Operation operation() {
    return operation;
  }

  boolean isDead() {
    return dead;
  }

  void note(String what, String subject) {
    world.note(name, what, subject);
  }

  /** Comes before every store call: others may run, and this process may stall or die. */
  void request(String call, String path) {
    if (!dead && !world.hasFailed()) {
      delay();
      note(call, path);
      world.require(
          ++operation.storeCalls < MAX_CALLS_IN_ONE_OPERATION,
          Invariant.WORK_GETS_DONE,
          () -> operation + " does not end");
    }
    mayCrash();
  }

  /** Comes after a change has taken effect, and before the process learns of it. */
  void mayCrash() {
    if (!dead && world.strikes(Scenario.Trait.CRASHES, world.scenario().faultRate() / 4)) {
      suffer("crash");
      dead = true;
    }
    if (dead || world.hasFailed()) {
      throw new Crash();
    }
  }

  /** Records a fault, and returns the exception that a store would throw for it. */
  IOException suffer(String fault) {
    operation.metFault = true;
    world.count("fault: " + fault);
    note("SUFFERS", fault);
    return new IOException("simulated " + fault);
  }

  void resetClock() {
    skewClock(0);
  }

  void skewClock(long millis) {
    skew = millis;
  }

  private void delay() {
    if (world.strikes(Scenario.Trait.CLOCK_JUMPS, 0.005)) {
      long reach = world.oneOf(List.of(1L, 1000L, World.DAY / 4, World.DAY / 4, 3 * World.DAY));
      skew = world.random().nextLong(-reach, reach);
      world.count("fault: clock jump");
      note("SKEW", Long.toString(skew));
    }
    if (world.strikes(Scenario.Trait.STALLS, 0.006)) {
      stall();
    } else if (world.chance(world.scenario().pauseRate())) {
      world.scheduler().pause(world.random().nextInt(world.chance(0.2) ? World.RUSH : 20));
    }
  }

  /** Comes before a change, where a stall does the most harm. */
  void mayStall() {
    if (!dead && world.strikes(Scenario.Trait.STALLS, 0.02)) {
      stall();
    }
  }

  private void stall() {
    world.count("fault: stall");
    note("STALLS", "");
    world.scheduler().pause(world.untilRush(world.random().nextInt(1, 5)));
  }

  private final class SkewedClock extends Clock {
    @Override
    public Instant instant() {
      long reading = world.now() + skew;
      operation.latestReading = Math.max(operation.latestReading, reading);
      return Instant.ofEpochMilli(reading);
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException("The kernel has no use for a zoned clock");
    }
  }
}
