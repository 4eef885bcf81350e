package dev.tidelog.internal.write;

import dev.tidelog.internal.io.ReadAhead;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Work that runs side by side and has all ended on return, so that its files can be taken back. */
final class Tasks {
  private Tasks() {}

  /**
   * Applies {@code work} to each input, {@code window} at a time. No task starts after a failure.
   */
  static <I, T> List<T> all(
      Executor workers, Collection<I> inputs, int window, Function<I, T> work) {
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    Function<I, Optional<T>> guarded =
        input -> {
          try {
            return failure.get() == null ? Optional.of(work.apply(input)) : Optional.empty();
          } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
            return Optional.empty();
          }
        };
    List<T> results = new ArrayList<>();
    try (ReadAhead<Optional<T>> running =
        ReadAhead.map(workers, inputs.iterator(), window, guarded)) {
      running.forEachRemaining(result -> result.ifPresent(results::add));
    }
    RuntimeException first = failure.get();
    if (first != null) {
      throw first;
    }
    return results;
  }
}
