package dev.tidelog.internal.commit;

import dev.tidelog.error.ConflictException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.TableEvents;
import dev.tidelog.internal.io.TableRoot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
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
  private final FailedBatches failedBatches;
  private final Semaphore room = new Semaphore(CAPACITY);
  private final Deque<Request> waiting = new ArrayDeque<>();
  private final ThreadLocal<Boolean> committing = ThreadLocal.withInitial(() -> false);

  private boolean closed;
  private long accepted;
  private int depth;
  private CompletableFuture<Boolean> idle = CompletableFuture.completedFuture(true);

  /** Takes a committer that completes every request that it is given. */
  CommitQueue(
      TableRoot root,
      CommitSettings.Grouping grouping,
      FailedBatches failedBatches,
      Consumer<List<Request>> committer) {
    this.root = root;
    this.failedBatches = failedBatches;
    this.grouping = grouping;
    this.committer = committer;
  }

  /** Queues a request and waits for it. An interrupt cannot hide whether it was committed. */
  Committed run(Request request) {
    request.markAwaited();
    if (enqueue(request)) {
      // It commits nobody else's request, which an interrupt of this thread would fail.
      commit(List.of(takeOne()));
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
      throw e.getCause() instanceof RuntimeException failure ? Interrupts.explain(failure) : e;
    }
  }

  /** Queues a request, waiting only for room. */
  void submit(Request request) {
    if (enqueue(request)) {
      root.environment().background().execute(this::drain);
    }
  }

  /**
   * Fails a request. Its batch then holds back the later ones of its application: all of them, or
   * if its caller is waiting to hear of the failure, those that are already queued.
   */
  void fail(Request request, Throwable failure) {
    if (!request.result().isDone()) {
      failedBatches.add(
          request.applications(),
          request.isAwaited() ? lastAccepted() : FailedBatches.ALL_LATER_REQUESTS);
      if (failure instanceof ConflictException conflict) {
        TableEvents.of(root).tell(listener -> listener.conflicted(conflict));
      }
      request.result().completeExceptionally(failure);
    }
  }

  /** Fails unless this thread could queue a request now. */
  synchronized void requireAccepting() {
    if (isCommittingHere()) {
      throw new NotAcceptedException("A listener must not commit to the table that it listens to.");
    } else if (closed) {
      throw new NotAcceptedException("The table " + root + " is closed. Open it again.");
    }
    Interrupts.check();
  }

  /** Tells whether this thread is inside a commit, as it is when it calls a listener. */
  boolean isCommittingHere() {
    return committing.get();
  }

  /** Refuses new requests. The future completes when those already accepted have ended. */
  synchronized CompletableFuture<?> close() {
    closed = true;
    return idle;
  }

  private synchronized long lastAccepted() {
    return accepted;
  }

  /** Returns true if the queue was idle, and is now the caller's to drive. */
  private boolean enqueue(Request request) {
    requireAccepting();
    try {
      room.acquire();
    } catch (InterruptedException e) {
      throw Interrupts.interrupted(e);
    }
    synchronized (this) {
      try {
        requireAccepting();
      } catch (RuntimeException refusal) {
        room.release();
        throw refusal;
      }
      request.queuedAs(++accepted);
      waiting.add(request);
      boolean wasIdle = idle.isDone();
      idle = wasIdle ? new CompletableFuture<>() : idle;
      tellDepth(1);
      return wasIdle;
    }
  }

  private void drain() {
    do {
      commit(takeBatch());
    } while (hasMore());
  }

  /** Holds the lock, so that the last depth that a listener hears is the true one. */
  private synchronized void tellDepth(int change) {
    depth += change;
    committing.set(true);
    try {
      TableEvents.of(root).tell(listener -> listener.queueDepth(depth));
    } finally {
      committing.remove();
    }
  }

  private synchronized boolean hasMore() {
    if (waiting.isEmpty()) {
      idle.complete(true);
    }
    return !waiting.isEmpty();
  }

  private void commit(List<Request> batch) {
    committing.set(true);
    try {
      committer.accept(batch);
    } catch (RuntimeException | Error failure) {
      batch.forEach(request -> fail(request, failure));
    } finally {
      committing.remove();
      tellDepth(-batch.size());
      room.release(batch.size());
    }
  }

  private synchronized Request takeOne() {
    return waiting.remove();
  }

  /** Takes the next request, with the appends of the same kind that wait right behind it. */
  private synchronized List<Request> takeBatch() {
    List<Request> batch = new ArrayList<>(List.of(takeOne()));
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
          || !Objects.equals(
              next.parameters().get(CommitInfo.USER_METADATA),
              first.parameters().get(CommitInfo.USER_METADATA))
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
