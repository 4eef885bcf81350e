package dev.tidelog.internal.write;

import dev.tidelog.internal.io.ReadAhead;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Work that runs side by side and has all ended on return, so that its files can be taken back. */
public final class ParallelTasks {
  private ParallelTasks() {}

  /**
   * Applies {@code work} to each input, {@code window} at a time. No task starts after a failure.
   */
  public static <I, T> List<T> all(
      Executor workers, Collection<I> inputs, int window, Function<I, T> work) {
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    AtomicBoolean stopped = new AtomicBoolean();
    Phaser started = new Phaser(1);
    Function<I, Optional<T>> guarded =
        input -> {
          started.register();
          try {
            return stopped.get() ? Optional.empty() : Optional.of(work.apply(input));
          } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
            stopped.set(true);
            return Optional.empty();
          } finally {
            started.arriveAndDeregister();
          }
        };
    List<T> results = new ArrayList<>();
    try (ReadAhead<Optional<T>> running =
        ReadAhead.map(workers, inputs.iterator(), window, guarded)) {
      running.forEachRemaining(result -> result.ifPresent(results::add));
    } finally {
      // An interrupt ends the wait for a result, while its worker may still create a file.
      stopped.set(true);
      started.arriveAndAwaitAdvance();
    }
    RuntimeException first = failure.get();
    if (first != null) {
      throw first;
    }
    return results;
  }
}
