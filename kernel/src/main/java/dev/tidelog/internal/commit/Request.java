package dev.tidelog.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.log.LogState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One caller's wish to commit, from the queue to its result. */
final class Request {
  private final CompletableFuture<Committed> result = new CompletableFuture<>();
  private final long madeAtNanos = System.nanoTime();
  private final @Nullable Function<LogState, Optional<Change>> plan;
  private @Nullable Change change;
  private @Nullable LogState basis;
  private boolean hasRaced;
  private List<AppTransaction> applications = List.of();
  private long number;
  private boolean awaited;
  private ReplicaGuard.@Nullable Look look;

  /** A fixed change, which is checked against whatever was committed after its basis. */
  Request(LogState basis, Change change) {
    this.plan = null;
    this.basis = basis;
    this.change = change;
    this.applications = change.all(AppTransaction.class);
  }

  /** A change that is planned anew on each attempt's head, and so never conflicts. */
  Request(Function<LogState, Optional<Change>> plan) {
    this.plan = plan;
  }

  /** Adds a look at the table's role that began after the caller asked for this change. */
  Request after(ReplicaGuard.@Nullable Look begun) {
    look = begun;
    return this;
  }

  ReplicaGuard.@Nullable Look look() {
    return look;
  }

  CompletableFuture<Committed> result() {
    return result;
  }

  long madeAtNanos() {
    return madeAtNanos;
  }

  /** Returns the request's place among all that its handle has queued. */
  long number() {
    return number;
  }

  void queuedAs(long place) {
    number = place;
  }

  /** Records that the caller waits for the result, and so learns of a failure before going on. */
  void markAwaited() {
    awaited = true;
  }

  boolean isAwaited() {
    return awaited;
  }

  boolean isPlanned() {
    return plan != null;
  }

  /** Returns the application versions that it writes, once they are known. */
  List<AppTransaction> applications() {
    return applications;
  }

  /** Tells whether a head that the handle merely remembers is too old for this request. */
  boolean needsNewerThan(LogState head) {
    return basis == null || basis.version() > head.version();
  }

  /** Returns the change, if it is one that can share a version with others. */
  Optional<Change> shareable() {
    return Optional.ofNullable(plan == null ? change : null)
        .filter(own -> own.isBlindAppend() && own.extension().members().isEmpty());
  }

  /**
   * Returns what to commit on top of a head, or empty if there is nothing to do.
   *
   * @param ownWrites the last transaction that this handle wrote for each application
   */
  Optional<Change> on(LogState head, Map<String, AppTransaction> ownWrites) {
    if (plan != null) {
      Optional<Change> planned = plan.apply(head);
      applications = planned.map(own -> own.all(AppTransaction.class)).orElse(List.of());
      return isAlreadyWritten(head) ? Optional.empty() : planned;
    }
    LogState read = requireNonNull(basis);
    ConflictCheck check = new ConflictCheck(requireNonNull(change), read, head);
    // An append that waited in the queue simply comes after those before it.
    boolean inTurn =
        !hasRaced && check.isAppendOntoSameTable(head) && check.hasNoRival(head, ownWrites);
    if (isAlreadyWritten(inTurn ? head : read)) {
      return Optional.empty();
    }
    if (!inTurn) {
      check.requireNoConflictUpTo(head);
    }
    change = check.rebased();
    basis = head;
    hasRaced = true;
    return Optional.of(change);
  }

  private boolean isAlreadyWritten(LogState state) {
    return ApplicationVersions.areWritten(applications, state.transactions());
  }
}
