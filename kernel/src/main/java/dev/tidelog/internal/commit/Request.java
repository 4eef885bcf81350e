package dev.tidelog.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.log.LogState;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One caller's wish to commit, from the queue to its result. */
final class Request {
  private final CompletableFuture<Committed> result = new CompletableFuture<>();
  private final @Nullable Function<LogState, Optional<Change>> plan;
  private @Nullable Change change;
  private @Nullable LogState basis;
  private boolean hasRaced;

  /** A fixed change, which is checked against whatever was committed after its basis. */
  Request(LogState basis, Change change) {
    this.plan = null;
    this.basis = basis;
    this.change = change;
  }

  /** A change that is planned anew on each attempt's head, and so never conflicts. */
  Request(Function<LogState, Optional<Change>> plan) {
    this.plan = plan;
  }

  CompletableFuture<Committed> result() {
    return result;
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
      return plan.apply(head).filter(planned -> !isAlreadyWritten(planned, head));
    }
    Change fixed = requireNonNull(change);
    LogState read = requireNonNull(basis);
    ConflictCheck check = new ConflictCheck(fixed, read);
    // An append that waited in the queue simply comes after those before it.
    boolean inTurn =
        !hasRaced && check.isBlindAppendOntoSameTable(head) && check.hasNoRival(head, ownWrites);
    if (isAlreadyWritten(fixed, inTurn ? head : read)) {
      return Optional.empty();
    }
    if (!inTurn) {
      check.requireNoConflictUpTo(head);
    }
    basis = head;
    hasRaced = true;
    return Optional.of(fixed);
  }

  private static boolean isAlreadyWritten(Change change, LogState state) {
    for (AppTransaction own : change.all(AppTransaction.class)) {
      AppTransaction written = state.transactions().get(own.appId());
      if (written != null && written.version() >= own.version()) {
        return true;
      }
    }
    return false;
  }
}
