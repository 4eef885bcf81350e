package dev.tidelog.internal.ingest.source;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.ingest.InputException;
import dev.tidelog.internal.ingest.spelling.BadValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a text file. Blocks are parsed and worked on side by side, and their results come
 * in the file's order. The first block that is unusual or has a fault ends that, and {@link #rest}
 * then reads on from its first line. So every refusal is made by the plain path.
 */
public final class BlockPass<T> implements AutoCloseable {
  /** The caller's thread works too. One thread reads for them all, so more would not help. */
  private static final int WORKERS =
      Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors()) - 1);

  /** Each block on its way can hold some megabytes. */
  private static final long AHEAD =
      Math.max(2, Math.min(2 * WORKERS + 4, Runtime.getRuntime().maxMemory() >> 26));

  private record Pending<T>(Block.Place place, FutureTask<Optional<T>> task) {}

  private final TextSource source;
  private final Function<Cells, @Nullable T> work;
  private final InputStream in;
  private final BlockReader blocks;
  private final Queue<Pending<T>> pending = new ArrayDeque<>();
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          WORKERS, WORKERS, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), BlockPass::daemon);
  private boolean isReading;

  /** The work runs on any thread. It gives null to leave a block to the plain path. */
  public BlockPass(TextSource source, Function<Cells, @Nullable T> work) {
    this.source = source;
    this.work = work;
    try {
      this.in = source.file.open();
    } catch (IOException e) {
      throw source.file.unreadable(e);
    }
    this.blocks = new BlockReader(in, source.file.options.blockBytes, !source.isJson());
    this.isReading = source.hasBlocks();
    // The threads also end if a caller forgets to close.
    workers.allowCoreThreadTimeOut(true);
  }

  private static Thread daemon(Runnable worker) {
    Thread thread = new Thread(worker, "tidelog-input");
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Finishes the next block's result on this thread. Returns null if there is none, or if the work
   * or the finishing gave null. Only {@link #rest} may be called after that.
   */
  public <R> @Nullable R next(Function<T, @Nullable R> finish) {
    readAhead();
    Pending<T> first = pending.peek();
    R result = first == null ? null : await(first.task()).map(finish).orElse(null);
    if (result != null) {
      pending.remove();
    }
    return result;
  }

  private void readAhead() {
    while (isReading && pending.size() < AHEAD) {
      try {
        Block block = blocks.next();
        isReading = block != null;
        if (block != null) {
          FutureTask<Optional<T>> task = new FutureTask<>(() -> workOn(block));
          // A file of one block needs no thread.
          if (!pending.isEmpty()) {
            workers.execute(task);
          }
          pending.add(new Pending<>(block.place(), task));
        }
      } catch (IOException metAgainByThePlainPath) {
        isReading = false;
      }
    }
  }

  private Optional<T> workOn(Block block) {
    try {
      return block.isUtf8()
          ? Optional.ofNullable(work.apply(source.parse(block)))
          : Optional.empty();
    } catch (UnusualText | BadValue | InputException leftToThePlainPath) {
      return Optional.empty();
    }
  }

  /** Instead of waiting, this thread runs the tasks that no worker has begun. */
  private Optional<T> await(FutureTask<Optional<T>> first) {
    for (Pending<T> other : pending) {
      if (!first.isDone()) {
        workers.remove(other.task());
        other.task().run();
      }
    }
    try {
      return first.get();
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
          ErrorCode.INTERRUPTED, "Interrupted while reading " + source.file.name() + ".", e);
    }
  }

  /** Ends this pass, and opens the records that it did not give. For JSON, give the keys so far. */
  public RecordCursor rest(List<String> names) {
    Pending<T> first = pending.peek();
    close();
    try {
      boolean isComplete = first == null && blocks.isAtEnd();
      return source.records(
          isComplete
              ? Reader.nullReader()
              : source.textFrom(first == null ? blocks.place() : first.place()),
          names);
    } catch (IOException e) {
      throw source.file.unreadable(e);
    }
  }

  @Override
  public void close() {
    isReading = false;
    pending.clear();
    workers.shutdownNow();
    try {
      in.close();
    } catch (IOException e) {
      throw source.file.unreadable(e);
    }
  }
}
