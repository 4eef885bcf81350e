package dev.tidelog.internal.io;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The process-wide threads and randomness. Idle threads end, so nothing needs shutting down. */
final class SystemResources {
  private static final ThreadPoolExecutor WORKERS =
      pool("tidelog-worker", Math.max(8, 2 * Runtime.getRuntime().availableProcessors()));
  private static final ExecutorService BACKGROUND =
      Executors.newCachedThreadPool(task -> daemon(task, "tidelog-background"));

  private SystemResources() {}

  static void work(Runnable task) {
    WORKERS.execute(task);
  }

  /**
   * Each table handle and each copy has a bounded number of such tasks, so the pool needs no bound.
   */
  static void background(Runnable task) {
    BACKGROUND.execute(task);
  }

  static long randomLong() {
    return Seeded.RANDOM.nextLong();
  }

  static void sleep(Duration duration) {
    long end = System.nanoTime() + duration.toNanos();
    for (long left = duration.toNanos(); left > 0; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      if (Thread.currentThread().isInterrupted()) {
        throw new TidelogException(
            ErrorCode.STORAGE_FAILURE, "Interrupted while waiting to try again.");
      }
    }
  }

  private static ThreadPoolExecutor pool(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> daemon(task, name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static Thread daemon(Runnable task, String name) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Loaded on first use, so that a command that only reads does not pay for seeding. */
  private static final class Seeded {
    static final SecureRandom RANDOM = new SecureRandom();
  }
}
