package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.io.TableRoot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file one step ahead of its consumer. The consumer takes a step itself if no worker has
 * started it, so a busy pool cannot stall a scan.
 */
final class FileCursor implements AutoCloseable {
  /** Enough work to be worth handing to another thread. */
  private static final int BATCHES_PER_STEP = 3;

  private static final long SMALL_FILE_BYTES = 4 << 20;

  private final TableRoot root;
  private final ScanShape shape;
  private final FileRead task;

  // All of these are guarded by this object's lock, which is held throughout a step.
  private @Nullable OpenFile file;
  private @Nullable List<ColumnBatch> ready;
  private @Nullable Throwable failure;
  private boolean closed;

  FileCursor(TableRoot root, ScanShape shape, FileRead task) {
    this.root = root;
    this.shape = shape;
    this.task = task;
  }

  /** Lets a worker start on the next step. */
  void prefetch() {
    root.requestThreads().execute(this::step);
  }

  /** Lets another thread fetch the footer, and with it all of a small file, but decode nothing. */
  void openAhead() {
    root.requestThreads().execute(this::openFile);
  }

  /** Tells whether the file takes little memory until it is decoded. */
  boolean isSmall() {
    Long size = task.size();
    return size != null && size <= SMALL_FILE_BYTES;
  }

  private synchronized void openFile() {
    if (!closed && file == null && failure == null) {
      try {
        file = OpenFile.open(root, shape, task);
      } catch (RuntimeException | Error e) {
        failure = e;
      }
    }
  }

  /** Returns the next batches, or null after the last. */
  synchronized @Nullable List<ColumnBatch> next() {
    step();
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    List<ColumnBatch> batches = ready;
    ready = null;
    if (!closed) {
      prefetch();
    }
    return batches;
  }

  private synchronized void step() {
    if (closed || ready != null || failure != null) {
      return;
    }
    try {
      OpenFile open = file != null ? file : OpenFile.open(root, shape, task);
      file = open;
      Executor workers = root.environment().workers();
      List<ColumnBatch> batches = new ArrayList<>();
      for (int i = 0; i < BATCHES_PER_STEP && open.hasNext(workers); i++) {
        ColumnBatch batch = open.next();
        if (batch.size() > 0) {
          batches.add(batch);
        }
      }
      ready = batches;
      if (!open.hasNext(workers)) {
        close();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    OpenFile open = file;
    file = null;
    if (open != null) {
      open.close();
    }
  }
}
