package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.io.Interrupts;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes batches on, so that a worker encodes some while the caller's thread makes the next. The
 * caller encodes them itself if no worker has begun, so a busy pool cannot stall a write.
 */
public final class BatchPipe {
  /** A few rows of a scan can keep whole pages in memory, which their own size does not show. */
  private static final long MIN_BATCH_BYTES = Batching.MAX_BYTES / 4;

  /** Enough to be worth waking a thread for. */
  private static final long STEP_BYTES = Batching.MAX_BYTES;

  /** A reader stalls at each row group, and a writer too, so a large heap lets more wait. */
  private static final long MAX_WAITING_BYTES =
      STEP_BYTES * Math.max(2, Math.min(6, Runtime.getRuntime().maxMemory() >> 28));

  private final Executor workers;
  private final Consumer<ColumnBatch> sink;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();

  // The lock guards these. A batch counts as waiting until the sink is done with it.
  private final Queue<ColumnBatch> waiting = new ArrayDeque<>();
  private long waitingBytes;
  private boolean isOffered;
  private boolean isDraining;
  private boolean isStopped;
  private @Nullable Throwable failure;

  private BatchPipe(Executor workers, Consumer<ColumnBatch> sink) {
    this.workers = workers;
    this.sink = sink;
  }

  /**
   * Gives {@code sink} every batch, in order and one at a time. The iterator is used on this thread
   * alone. Whether this returns or throws, the sink is no longer running.
   */
  public static void pipe(
      Executor workers, Iterator<ColumnBatch> batches, Consumer<ColumnBatch> sink) {
    BatchPipe pipe = new BatchPipe(workers, sink);
    try {
      while (batches.hasNext()) {
        pipe.add(batches.next());
      }
      pipe.awaitAtMost(0);
    } finally {
      pipe.stop();
    }
  }

  private static long weightOf(ColumnBatch batch) {
    return Math.max(MIN_BATCH_BYTES, Batching.bytes(batch, 0, batch.size()));
  }

  private void add(ColumnBatch batch) {
    long weight = weightOf(batch);
    boolean wakes;
    boolean isFull;
    lock.lock();
    try {
      waiting.add(batch);
      waitingBytes += weight;
      wakes = waitingBytes >= STEP_BYTES && !isOffered && !isDraining;
      isOffered |= wakes;
      isFull = waitingBytes >= MAX_WAITING_BYTES || failure != null;
    } finally {
      lock.unlock();
    }
    if (wakes) {
      workers.execute(this::drain);
    }
    if (isFull) {
      awaitAtMost(MAX_WAITING_BYTES - STEP_BYTES);
    }
  }

  private void awaitAtMost(long bytes) {
    drain();
    lock.lock();
    try {
      while (failure == null && waitingBytes > bytes) {
        changed.await();
      }
      if (failure instanceof Error error) {
        throw error;
      } else if (failure instanceof RuntimeException exception) {
        throw exception;
      }
    } catch (InterruptedException e) {
      throw Interrupts.interrupted(e);
    } finally {
      lock.unlock();
    }
  }

  /** Empties the queue into the sink, unless another thread is doing so. */
  private void drain() {
    lock.lock();
    try {
      isOffered = false;
      if (isDraining) {
        return;
      }
      isDraining = true;
      while (!waiting.isEmpty() && !isStopped && failure == null) {
        ColumnBatch batch = waiting.remove();
        lock.unlock();
        Throwable failed = null;
        long weight = 0;
        try {
          weight = weightOf(batch);
          sink.accept(batch);
        } catch (RuntimeException | Error e) {
          failed = e;
        } finally {
          lock.lock();
        }
        failure = failed;
        waitingBytes -= weight;
        changed.signalAll();
      }
      isDraining = false;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Waits out an interrupt, since the caller takes back the files that the sink has made. */
  private void stop() {
    lock.lock();
    try {
      isStopped = true;
      waiting.clear();
      while (isDraining) {
        changed.awaitUninterruptibly();
      }
    } finally {
      lock.unlock();
    }
  }
}
