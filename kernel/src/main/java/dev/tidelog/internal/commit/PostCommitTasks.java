package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.Checkpointer;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.log.VersionChecksum;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes checkpoints and checksum files after commits, off the commit path, one at a time. */
final class PostCommitTasks {
  /** A writer that outruns its checkpoints by more than this skips the oldest. */
  private static final int MAX_WAITING = 8;

  /** Between checkpoints, a busy handle writes a checksum file at most this often. */
  private static final long CHECKSUM_EVERY_MILLIS = 10_000;

  private final TableLog log;
  private final CommitSettings settings;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private CompletableFuture<Boolean> idle = CompletableFuture.completedFuture(true);
  private boolean manifestsAreCurrent = true;
  private long nextChecksumMillis = Long.MIN_VALUE;
  private volatile @Nullable Checkpoint newest;
  private final ThreadLocal<Boolean> draining = ThreadLocal.withInitial(() -> false);

  PostCommitTasks(TableLog log, CommitSettings settings) {
    this.log = log;
    this.settings = settings;
  }

  /** Called by the one thread that is committing. */
  void after(LogState state, long millis, Change change) {
    // Other engines read the manifests, so they are current before the commit returns.
    boolean wereCurrent = manifestsAreCurrent;
    manifestsAreCurrent = false;
    guarded(
        state.version(),
        () -> {
          if (wereCurrent) {
            SymlinkManifests.update(log, state, change);
          } else {
            SymlinkManifests.refresh(log, state);
          }
          manifestsAreCurrent = true;
        });
    if (state.version() > 0
        && state.version() % TableProperties.checkpointInterval(state.metadata()) == 0) {
      schedule(state, () -> checkpointAndCleanUp(state, change.cleanup()));
    } else if (millis >= nextChecksumMillis
        && log.root().isLocal()
        && !log.root().store().listsFromName()) {
      // On an object store the replay would cost a request for each commit since the checkpoint.
      nextChecksumMillis = millis + CHECKSUM_EVERY_MILLIS;
      schedule(state, () -> checksum(state));
    }
  }

  /** Writes a checkpoint on the caller's thread. */
  void checkpoint(LogState state) {
    Clock clock = log.root().environment().clock();
    Instant start = clock.instant();
    Checkpoint previous = newest;
    Checkpoint written =
        Checkpointer.write(
            previous == null || previous.version() == state.version()
                ? state
                : state.from(previous));
    newest = written;
    log.checkpointed(written);
    settings.tell(
        listener ->
            listener.checkpointed(state.version(), Duration.between(start, clock.instant())));
  }

  /** Stops building on what was written here before: a copy may have replaced the history since. */
  void forget() {
    newest = null;
    manifestsAreCurrent = false;
  }

  /** Tells whether this thread is doing the upkeep, as it is when that calls a listener. */
  boolean isRunningHere() {
    return draining.get();
  }

  /** Waits for what is scheduled. */
  void await() {
    CompletableFuture<Boolean> running;
    synchronized (this) {
      running = idle;
    }
    running.join();
  }

  private void checkpointAndCleanUp(LogState state, Change.Cleanup cleanup) {
    checkpoint(state);
    if (cleanup == Change.Cleanup.ALLOWED) {
      settings.cleanup().accept(state);
    }
  }

  private static void checksum(LogState state) {
    if (VersionChecksum.isCheapToCount(state)) {
      VersionChecksum.count(state).write(state);
    }
  }

  private void schedule(LogState state, Runnable work) {
    boolean start;
    synchronized (this) {
      if (waiting.size() == MAX_WAITING) {
        waiting.remove();
      }
      waiting.add(() -> guarded(state.version(), work));
      start = idle.isDone();
      idle = start ? new CompletableFuture<>() : idle;
    }
    if (start) {
      log.root().environment().background().execute(this::drain);
    }
  }

  private void drain() {
    draining.set(true);
    try {
      for (Runnable work = next(); work != null; work = next()) {
        work.run();
      }
    } catch (Error fatal) {
      synchronized (this) {
        waiting.clear();
        idle.complete(true);
      }
      throw fatal;
    } finally {
      draining.remove();
    }
  }

  private synchronized @Nullable Runnable next() {
    if (waiting.isEmpty()) {
      idle.complete(true);
    }
    return waiting.poll();
  }

  private void guarded(long version, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      Warnings.warn(
          "Version "
              + version
              + " of "
              + log.root()
              + " is committed, but the upkeep after it failed. "
              + failure.getMessage());
      settings.tell(listener -> listener.upkeepFailed(version, failure));
    }
  }
}
