package dev.tidelog.internal.io;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** Runs tasks in order on at most so many threads of another executor. No task may throw. */
public final class LimitedExecutor implements Executor {
  private final Executor threads;
  private final Semaphore free;
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

  public LimitedExecutor(Executor threads, int atOnce) {
    this.threads = threads;
    this.free = new Semaphore(atOnce);
  }

  @Override
  public void execute(Runnable task) {
    waiting.add(task);
    if (free.tryAcquire()) {
      threads.execute(this::drain);
    }
  }

  /** A task that came just before the release found no free thread, hence the second look. */
  private void drain() {
    do {
      for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
        task.run();
      }
      free.release();
    } while (!waiting.isEmpty() && free.tryAcquire());
  }
}
