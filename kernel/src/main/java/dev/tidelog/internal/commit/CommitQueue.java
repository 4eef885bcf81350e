package dev.tidelog.internal.commit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.io.TableRoot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Lines up the threads that share a handle. A caller that finds the queue idle commits on its own
 * thread; whatever piles up meanwhile is drained in the background.
 */
final class CommitQueue {
  /** Callers beyond this many wait for room. */
  private static final int CAPACITY = 1024;

  private static final int MAX_GROUP_ACTIONS = 1000;

  private final TableRoot root;
  private final CommitSettings.Grouping grouping;
  private final Consumer<List<Request>> committer;
  private final Semaphore room = new Semaphore(CAPACITY);
  private final Deque<Request> waiting = new ArrayDeque<>();
  private final ThreadLocal<Boolean> committing = ThreadLocal.withInitial(() -> false);
  private boolean busy;
  private boolean closed;
  private CompletableFuture<?> last = CompletableFuture.completedFuture(true);

  /** Takes a committer that completes every request that it is given. */
  CommitQueue(TableRoot root, CommitSettings.Grouping grouping, Consumer<List<Request>> committer) {
    this.root = root;
    this.grouping = grouping;
    this.committer = committer;
  }

  /** Queues a request and waits for it. An interrupt cannot hide whether it was committed. */
  Committed run(Request request) {
    if (enqueue(request)) {
      commitNext();
      if (hasMore()) {
        root.environment().background().execute(this::drain);
      }
    }
    try {
      return request.result().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  /** Queues a request, waiting only for room. */
  void submit(Request request) {
    if (enqueue(request)) {
      root.environment().background().execute(this::drain);
    }
  }

  /** Refuses new requests, and waits for those already accepted. */
  void close() {
    CompletableFuture<?> accepted;
    synchronized (this) {
      closed = true;
      accepted = last;
    }
    accepted.handle((result, failure) -> true).join();
  }

  /** Returns true if the queue was idle, and is now the caller's to drive. */
  private boolean enqueue(Request request) {
    if (committing.get()) {
      throw new IllegalStateException(
          "A listener must not commit to the table that it listens to.");
    }
    try {
      room.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE,
          "Interrupted before committing to " + root + ". Nothing was committed.",
          e);
    }
    synchronized (this) {
      if (closed) {
        room.release();
        throw new IllegalStateException("The table " + root + " is closed. Open it again.");
      }
      waiting.add(request);
      last = request.result();
      boolean wasIdle = !busy;
      busy = true;
      return wasIdle;
    }
  }

  private void drain() {
    do {
      commitNext();
    } while (hasMore());
  }

  private synchronized boolean hasMore() {
    busy = !waiting.isEmpty();
    return busy;
  }

  private void commitNext() {
    List<Request> batch = takeBatch();
    committing.set(true);
    try {
      committer.accept(batch);
    } catch (RuntimeException | Error failure) {
      batch.forEach(request -> request.result().completeExceptionally(failure));
    } finally {
      committing.remove();
      room.release(batch.size());
    }
  }

  /** Takes the next request, with the appends of the same kind that wait right behind it. */
  private synchronized List<Request> takeBatch() {
    List<Request> batch = new ArrayList<>(List.of(waiting.remove()));
    Change first =
        grouping == CommitSettings.Grouping.SHARED_VERSIONS && !waiting.isEmpty()
            ? batch.get(0).shareable().orElse(null)
            : null;
    if (first == null) {
      return batch;
    }
    Set<String> files = new HashSet<>(keys(first));
    int actions = first.actions().size();
    while (!waiting.isEmpty()) {
      Change next = waiting.element().shareable().orElse(null);
      if (next == null
          || !next.operation().equals(first.operation())
          || actions + next.actions().size() > MAX_GROUP_ACTIONS
          || !keys(next).stream().allMatch(files::add)) {
        break;
      }
      actions += next.actions().size();
      batch.add(waiting.remove());
    }
    return batch;
  }

  private List<String> keys(Change change) {
    return change.all(AddFile.class).stream().map(file -> file.key(root.paths())).toList();
  }
}
