package dev.tidelog.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** What all parts of one run share: chance, time, the weather and the verdict. */
final class World {
  static final long DAY = Duration.ofDays(1).toMillis();
  static final long START = Instant.parse("2031-03-01T12:00:00Z").toEpochMilli();

  /** Actors set to work within this many milliseconds of noon, so that they meet. */
  static final int RUSH = 150;

  private final long seed;
  private final Random random;
  private final Scenario scenario;
  private final Scheduler scheduler = new Scheduler(START);
  private final Optional<Consumer<String>> trace;
  private final Map<String, Long> counts = new HashMap<>();
  private Optional<Outcome.Violation> violation = Optional.empty();
  private long fingerprint;
  private Set<Scenario.Trait> faults = Set.of();

  World(long seed, Optional<Consumer<String>> trace) {
    this.seed = seed;
    // Random alone gives neighbouring seeds similar first draws.
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.scenario = Scenario.draw(random);
    this.trace = trace;
    trace.ifPresent(out -> out.accept(scenario.toString()));
  }

  /**
   * Tells whether this is one of every so many seeds. It draws nothing, so other seeds keep their
   * runs.
   */
  boolean isOneIn(int seeds) {
    return seed / 2 % seeds == 0;
  }

  RandomGenerator random() {
    return random;
  }

  /**
   * Runs a step whose number of draws does not shift what is drawn after it. A seed then keeps its
   * story when the kernel changes how many requests it makes.
   */
  <T> T isolated(Supplier<T> step) {
    long next = random.nextLong();
    T result = step.get();
    random.setSeed(next);
    return result;
  }

  Scenario scenario() {
    return scenario;
  }

  Scheduler scheduler() {
    return scheduler;
  }

  long now() {
    return scheduler.now();
  }

  /** Returns the time from now to the rush of a later day. */
  long untilRush(int daysAhead) {
    long today = (now() - START) / DAY;
    return START + (today + daysAhead) * DAY + random.nextInt(RUSH) - now();
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Decides whether a fault strikes now. */
  boolean strikes(Scenario.Trait fault, double probability) {
    return faults.contains(fault) && scenario.has(fault) && chance(probability);
  }

  /** Lets the faults begin. */
  void stir() {
    stir(EnumSet.allOf(Scenario.Trait.class));
  }

  /** Lets only these faults begin, as far as the scenario has them. */
  void stir(Set<Scenario.Trait> allowed) {
    faults = allowed;
  }

  /** Ends all faults. */
  void calmDown() {
    faults = Set.of();
  }

  void count(String event) {
    counts.merge(event, 1L, Long::sum);
  }

  void note(String who, String what, String subject) {
    fingerprint =
        fingerprint * 1_000_003
            + now()
            + who.hashCode() * 961L
            + what.hashCode() * 31L
            + subject.hashCode();
    trace.ifPresent(
        out -> out.accept(Instant.ofEpochMilli(now()) + " " + who + " " + what + " " + subject));
  }

  /** Records a violation instead of throwing, which the kernel might catch. The run then ends. */
  void require(boolean holds, Invariant invariant, Supplier<String> detail) {
    if (!holds && violation.isEmpty()) {
      violation = Optional.of(new Outcome.Violation(invariant, detail.get()));
      note("world", "VIOLATION", violation.get().toString());
    }
  }

  boolean hasFailed() {
    return violation.isPresent();
  }

  Outcome outcome() {
    return new Outcome(seed, violation, fingerprint, counts);
  }
}
