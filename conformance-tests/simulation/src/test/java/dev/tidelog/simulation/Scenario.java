package dev.tidelog.simulation;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * What a seed decides before its run starts. Each seed switches on only some faults, since a fault
 * that is always there hides the bugs that need calm to develop.
 *
 * @param pauseRate the share of store calls before which other actors get to run
 * @param faultRate the share of store calls that fail, if failures are on
 * @param pageSize the entries in one page of a bucket's listing
 */
record Scenario(
    StoreKind source,
    StoreKind replica,
    Set<Trait> traits,
    int days,
    int writers,
    int checkpointInterval,
    Duration logRetention,
    Duration fileRetention,
    double pauseRate,
    double faultRate,
    int pageSize) {

  /** What a run may include. */
  enum Trait {
    CRASHES,
    FAILED_CALLS,
    FULL_DISK,
    STALLS,
    CLOCK_JUMPS,
    SCRAMBLED_MTIMES,
    /** The table starts without in-commit timestamps, and a writer turns them on. */
    LATE_TIMESTAMPS,
    AUTOMATIC_CLEANUP,
    PINS,
    RESTORES,
    RETENTION,
    ERASURE,
    SINKS,
    COPY
  }

  static Scenario draw(RandomGenerator random) {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    for (Trait trait : Trait.values()) {
      if (random.nextInt(100)
          < (trait == Trait.LATE_TIMESTAMPS || trait == Trait.ERASURE ? 20 : 55)) {
        traits.add(trait);
      }
    }
    return new Scenario(
        List.of(StoreKind.values()).get(random.nextInt(2)),
        List.of(StoreKind.values()).get(random.nextInt(2)),
        traits,
        random.nextInt(4, 8),
        random.nextInt(2, 4),
        random.nextInt(2, 7),
        Duration.ofDays(random.nextInt(1, 3)),
        Duration.ofDays(random.nextInt(1, 3)),
        List.of(0.03, 0.1, 0.3).get(random.nextInt(3)),
        List.of(0.003, 0.01, 0.04).get(random.nextInt(3)),
        List.of(4, 12, 1000).get(random.nextInt(3)));
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
