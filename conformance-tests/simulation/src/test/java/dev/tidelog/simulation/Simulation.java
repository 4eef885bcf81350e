package dev.tidelog.simulation;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One run of the real kernel in a simulated world. The same seed gives the same run: an even one a
 * {@link ConcurrentRun} or, one time in ten, a {@link KeyedRun}, and an odd one an {@link
 * OperatorRun}.
 */
public final class Simulation {
  private Simulation() {}

  static Outcome run(long seed) throws InterruptedException {
    return play(seed, Optional.empty());
  }

  /** Runs a seed, and reports every store call and event. */
  static Outcome trace(long seed, Consumer<String> trace) throws InterruptedException {
    return play(seed, Optional.of(trace));
  }

  /**
   * Runs every second seed from {@code first} on, and describes the first that breaks one of the
   * named invariants.
   */
  public static Optional<String> firstFailure(long first, long end, List<String> invariants)
      throws InterruptedException {
    Optional<String> failure = Optional.empty();
    for (long seed = first; seed < end && failure.isEmpty(); seed += 2) {
      Outcome outcome = run(seed);
      failure =
          outcome
              .violation()
              .filter(broken -> invariants.contains(broken.invariant().name()))
              .flatMap(broken -> outcome.failure());
    }
    return failure;
  }

  private static Outcome play(long seed, Optional<Consumer<String>> trace)
      throws InterruptedException {
    World world = new World(seed, trace);
    if (seed % 20 == 8) {
      new KeyedRun(world).play();
    } else if (seed % 2 == 0) {
      new ConcurrentRun(world).play();
    } else {
      new OperatorRun(world).play();
    }
    return world.outcome();
  }
}
