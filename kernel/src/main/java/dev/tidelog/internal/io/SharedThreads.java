package dev.tidelog.internal.io;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The threads that all open tables share. They start on demand, and the close of the last table
 * ends them, so that a host can unload the library. Work that comes later, such as a scan that
 * outlives its table, gets new threads, which end once they have been idle for a second.
 */
final class SharedThreads {
  private static final int WORKERS = Math.max(8, 2 * Runtime.getRuntime().availableProcessors());
  private static final long IDLE_SECONDS = 1;

  /** A worker that is stuck in a store's call must not hold up a close for longer than this. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private static int openTables;
  private static SharedThreads current = new SharedThreads();

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          WORKERS,
          WORKERS,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> daemon(task, "tidelog-worker"));
  private final ThreadPoolExecutor background =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> daemon(task, "tidelog-background"));

  private SharedThreads() {
    workers.allowCoreThreadTimeOut(true);
  }

  static synchronized void work(Runnable task) {
    current.workers.execute(task);
  }

  /**
   * Each table handle and each copy has a bounded number of such tasks, so the pool needs no bound.
   */
  static synchronized void background(Runnable task) {
    current.background.execute(task);
  }

  /** Counts a table as open until the result is run. Running it again does nothing. */
  static synchronized Runnable hold() {
    openTables++;
    AtomicBoolean held = new AtomicBoolean(true);
    return () -> {
      if (held.getAndSet(false)) {
        release().ifPresent(SharedThreads::end);
      }
    };
  }

  private static synchronized Optional<SharedThreads> release() {
    if (--openTables > 0) {
      return Optional.empty();
    }
    SharedThreads unused = current;
    current = new SharedThreads();
    return Optional.of(unused);
  }

  /**
   * Lets accepted tasks finish. One of these threads does not wait, since others may wait for it.
   */
  private void end() {
    workers.shutdown();
    background.shutdown();
    if (threads.contains(Thread.currentThread())) {
      return;
    }
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException stopWaiting) {
      Thread.currentThread().interrupt();
    }
    RecordLinkage.displace();
  }

  private Thread daemon(Runnable task, String name) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }
}
