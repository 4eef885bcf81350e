package dev.tidelog.internal.io;

import dev.tidelog.storage.StoreProvider;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/**
 * Everything that is not deterministic. A simulation supplies its own.
 *
 * @param random safe for many threads
 * @param workers runs short pieces of decoding and copying side by side; see {@link ReadAhead}
 * @param background has a thread for each task: checkpoints, queued commits, and copies that mostly
 *     wait for the disk
 * @param conf Hadoop and Tidelog options
 */
public record Environment(
    StoreProvider stores,
    Clock clock,
    RandomGenerator random,
    Sleeper sleeper,
    Executor workers,
    Executor background,
    Map<String, String> conf) {

  /** Waits between attempts. */
  @FunctionalInterface
  public interface Sleeper {
    void sleep(Duration duration);
  }

  /** Returns the real world, seen through these stores and this clock. */
  public static Environment of(StoreProvider stores, Clock clock, Map<String, String> conf) {
    return new Environment(
        stores,
        clock,
        SystemResources::randomLong,
        SystemResources::sleep,
        SharedThreads::work,
        SharedThreads::background,
        Map.copyOf(conf));
  }

  /** Returns this world, seen through other stores. */
  public Environment withStores(StoreProvider others) {
    return new Environment(others, clock, random, sleeper, workers, background, conf);
  }

  /** Returns a random (version 4) UUID. */
  public UUID newId() {
    return new UUID(
        (random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE);
  }

  /** Tells whether an option is set to true. */
  public boolean isEnabled(String option) {
    return Boolean.parseBoolean(conf.get(option));
  }
}
