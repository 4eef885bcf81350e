package dev.tidelog.internal.sink;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.operation.SmallFiles;
import dev.tidelog.internal.rows.RowIntake;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.schema.Schema;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to commit, and holds callers back while a full batch waits. Its background task runs
 * only while rows are waiting.
 */
public final class RunningSink {
  /**
   * The sinks that are open on one handle. The commit path takes a handle's own writes for no
   * rivals, so two of one name must not be.
   */
  private static final class OpenNames {
    final Set<String> names = ConcurrentHashMap.newKeySet();
  }

  private final TableContext table;
  private final SinkSettings settings;
  private final Schema schema;
  private final Set<String> openNames;
  private final SmallFiles smallFiles;
  private final Map<String, PartitionBuffer> buffers = new ConcurrentHashMap<>();
  private final AtomicLong buffered = new AtomicLong();
  private volatile boolean closed;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Thread writer;

  /**
   * Whether rows may have come since the last cut. It and the next three change under this object's
   * lock.
   */
  private volatile boolean waiting;

  private long dueNanos;
  private boolean urgent;
  private boolean running;
  private boolean released;

  public RunningSink(TableContext table, SinkSettings settings) {
    this.table = table;
    this.settings = settings;
    LogState state =
        table
            .committer()
            .writing(
                () -> {
                  LogState latest = table.log().latest();
                  table.committer().requireWritable(latest);
                  return latest;
                });
    RowRules.requireEnforceable(state.metadata(), table.environment().clock());
    this.schema = UnknownColumns.asVoid(state.metadata().schema());
    for (String name :
        Stream.concat(settings.keys().stream(), Stream.ofNullable(settings.latestBy())).toList()) {
      if (!TypeRules.isOrdered(schema.field(name).type())) {
        throw Refusals.invalid(
            "The column %s is a %s, whose values cannot be compared. Name a number, a text or a time.",
            name, schema.field(name).type());
      }
    }
    this.smallFiles = new SmallFiles(table);
    this.openNames = table.root().part(OpenNames.class, root -> new OpenNames()).names;
    if (!openNames.add(settings.name())) {
      throw Refusals.invalid(
          "A sink named %s is already open on %s. Share it between threads, or choose another name.",
          Refusals.quote(settings.name()), table.root());
    }
  }

  public SinkSettings settings() {
    return settings;
  }

  public Schema schema() {
    return schema;
  }

  public long bufferedBytes() {
    return buffered.get();
  }

  public CompletionStage<Void> add(
      String partition, long offset, List<Row> rows, boolean deleting) {
    if (offset < 0 || offset == Long.MAX_VALUE) {
      throw Refusals.invalid(
          "The offset %s of %s is out of range. Give one from 0 to 2^63 - 2.",
          offset, Refusals.quote(partition));
    } else if (deleting && !settings.upserts()) {
      throw Refusals.invalid(
          "The sink %s appends, so it cannot delete. Open it with upsertBy.",
          Refusals.quote(settings.name()));
    }
    if (isFull()) {
      awaitRoom();
    }
    CompletionStage<Void> committed = buffer(partition).add(offset, rows, deleting);
    if (!waiting || isFull()) {
      wake();
    }
    return committed;
  }

  public OptionalLong resumeAt(String partition) {
    requireOpen();
    PartitionBuffer buffer = buffer(partition);
    await(buffer.committed());
    long last = buffer.restartAt(committedOffset(partition));
    return last < 0 ? OptionalLong.empty() : OptionalLong.of(last + 1);
  }

  public void flush() {
    await(
        CompletableFuture.allOf(
            buffers.values().stream()
                .map(PartitionBuffer::committed)
                .toArray(CompletableFuture<?>[]::new)));
  }

  /** Commits what is left, and waits for the background task even if this thread is interrupted. */
  public void close() {
    requireOtherThread();
    boolean first = !closed;
    closed = true;
    // Taking each buffer's lock waits for an add that has seen the sink open.
    buffers
        .values()
        .forEach(
            buffer -> {
              var unused = buffer.committed();
            });
    wake();
    boolean interrupted = false;
    synchronized (this) {
      while (running) {
        try {
          wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    releaseName();
    if (first) {
      requireNoFailure();
    }
  }

  RowIntake newIntake() {
    return new RowIntake(schema, table.environment().clock());
  }

  void count(long bytes) {
    buffered.addAndGet(bytes);
  }

  void requireOpen() {
    requireNoFailure();
    if (closed) {
      throw new IllegalStateException("The sink " + settings.name() + " is closed. Open it again.");
    }
  }

  private void requireNoFailure() {
    Throwable cause = failure;
    if (cause != null) {
      String message =
          "The sink "
              + settings.name()
              + " has stopped. Open it again, and resume each partition where it says. The cause: "
              + cause.getMessage();
      throw cause instanceof TidelogException typed
          ? new TidelogException(typed.code(), message, cause)
          : new IllegalStateException(message, cause);
    }
  }

  private void requireOtherThread() {
    if (Thread.currentThread().equals(writer)) {
      throw new IllegalStateException(
          "A handler or callback of the sink " + settings.name() + " must not wait for that sink.");
    }
  }

  private PartitionBuffer buffer(String partition) {
    PartitionBuffer known = buffers.get(partition);
    if (known != null) {
      return known;
    }
    requireOpen();
    long committed = committedOffset(partition);
    return buffers.computeIfAbsent(partition, name -> new PartitionBuffer(this, name, committed));
  }

  private long committedOffset(String partition) {
    return Interrupts.explaining(() -> settings.offsetIn(table.log().latest(), partition));
  }

  private boolean isFull() {
    return buffered.get() >= settings.flushBytes();
  }

  private synchronized void awaitRoom() {
    requireOtherThread();
    try {
      while (isFull() && !closed && failure == null) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Interrupts.interrupted(e);
    }
  }

  private void await(CompletableFuture<?> committed) {
    if (!committed.isDone()) {
      requireOtherThread();
      synchronized (this) {
        urgent = true;
        notifyAll();
      }
    }
    try {
      committed.get();
    } catch (ExecutionException thrownBelow) {
      requireNoFailure();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidelogException(
          ErrorCode.INTERRUPTED,
          "The thread was interrupted while the sink "
              + settings.name()
              + " was committing, which goes on. Flush again to learn the outcome.",
          e);
    }
    requireNoFailure();
  }

  /** Starts the batch's clock and the background task, unless they run. */
  private void wake() {
    boolean starts;
    synchronized (this) {
      if (!waiting) {
        dueNanos = System.nanoTime() + settings.flushAge().toNanos();
        waiting = true;
      }
      starts = !running;
      running = true;
      notifyAll();
    }
    if (starts) {
      table.environment().background().execute(this::run);
    }
  }

  private void run() {
    while (awaitDue()) {
      writer = Thread.currentThread();
      try {
        commit(cut());
      } finally {
        writer = null;
      }
    }
  }

  /** Waits until the batch is due. With no row waiting it returns false, and the task ends. */
  private synchronized boolean awaitDue() {
    if (!waiting) {
      running = false;
      notifyAll();
      return false;
    }
    try {
      while (!urgent
          && !closed
          && failure == null
          && !isFull()
          && dueNanos - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, dueNanos - System.nanoTime());
      }
    } catch (InterruptedException e) {
      failure = Interrupts.interrupted(e);
    }
    waiting = false;
    urgent = false;
    return true;
  }

  private List<Piece> cut() {
    List<Piece> pieces =
        buffers.values().stream()
            .flatMap(buffer -> buffer.cut().stream())
            .sorted(Comparator.comparing(Piece::partition))
            .toList();
    synchronized (this) {
      notifyAll();
    }
    return pieces;
  }

  private void commit(List<Piece> pieces) {
    try {
      if (failure == null && !pieces.isEmpty()) {
        new BatchCommit(table, settings, schema, pieces).run();
        pieces.forEach(piece -> piece.committed().complete(null));
        if (settings.compacts()) {
          smallFiles.afterCommit();
        }
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    Throwable cause = failure;
    if (cause != null) {
      List<Piece> behind = cut();
      releaseName();
      Stream.concat(pieces.stream(), behind.stream())
          .forEach(piece -> piece.committed().completeExceptionally(cause));
    }
  }

  private synchronized void releaseName() {
    if (!released) {
      released = true;
      openNames.remove(settings.name());
    }
  }
}
