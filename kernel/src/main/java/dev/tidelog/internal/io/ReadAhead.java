package dev.tidelog.internal.io;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ExecutionException;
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
    return finish(started.remove());
  }

  /** Returns a task's result, running it here if no worker has started it. */
  public static <T> T finish(FutureTask<T> task) {
    task.run();
    try {
      return task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE, "Interrupted while waiting for a worker.", e);
    }
  }

  /** Drops the tasks that have not started. */
  @Override
  public void close() {
    started.forEach(task -> task.cancel(false));
    started.clear();
  }
}
