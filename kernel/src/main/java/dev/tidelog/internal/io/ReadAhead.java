package dev.tidelog.internal.io;

import dev.tidelog.internal.error.WorkerTasks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a bounded number of tasks ahead of their consumer, and hands out the results in order. The
 * consumer runs a task itself if no worker has started it, so nested use cannot deadlock.
 */
public final class ReadAhead<T> implements Iterator<T>, AutoCloseable {
  private final Executor workers;
  private final Iterator<? extends Supplier<T>> tasks;
  private final int window;
  private final Deque<FutureTask<T>> started = new ArrayDeque<>();

  public ReadAhead(Executor workers, Iterator<? extends Supplier<T>> tasks, int window) {
    this.workers = workers;
    this.tasks = tasks;
    this.window = window;
  }

  /** Applies {@code work} to each input, at most {@code window} at a time. */
  public static <I, T> ReadAhead<T> map(
      Executor workers, Iterator<I> inputs, int window, Function<I, T> work) {
    Iterator<Supplier<T>> tasks = Iterators.map(inputs, input -> () -> work.apply(input));
    return new ReadAhead<>(workers, tasks, window);
  }

  @Override
  public boolean hasNext() {
    return !started.isEmpty() || tasks.hasNext();
  }

  @Override
  public T next() {
    while (started.size() < window && tasks.hasNext()) {
      FutureTask<T> task = new FutureTask<>(tasks.next()::get);
      if (!started.isEmpty()) {
        workers.execute(task);
      }
      started.add(task);
    }
    return WorkerTasks.finish(started.remove());
  }

  /** Drops the tasks that have not started. */
  @Override
  public void close() {
    started.forEach(task -> task.cancel(false));
    started.clear();
  }
}
