package dev.tidelog.internal.commit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CatalogCommitLog;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.storage.RefusedException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes one draft, and finds out for certain whether it became a version. Where that cannot be
 * found out it fails with {@code OUTCOME_UNKNOWN}; any other failure means that it did not.
 */
final class Publication {
  private static final int TRIES = 4;

  /** What became of a draft. */
  enum Result {
    WON,
    /** Another writer has the version. */
    LOST,
    /** The version was free only because the log has moved on, and the file was taken back. */
    WITHDRAWN
  }

  private enum Holder {
    US,
    ANOTHER,
    NOBODY
  }

  private final CommitLog log;
  private final TableRoot root;
  private final Draft draft;

  /** Set once a write has failed in a way that may still have published the file. */
  private @Nullable TidelogException doubt;

  Publication(CommitLog log, Draft draft) {
    this.log = log;
    this.root = log.root();
    this.draft = draft;
  }

  Result publish() {
    if (log instanceof CatalogCommitLog managed) {
      return new Ratification(managed, draft).run() ? Result.WON : Result.LOST;
    }
    for (int tries = 1; ; tries++) {
      Optional<Boolean> created = create();
      if (created.orElse(false)) {
        return settled(this::confirm);
      }
      Holder holder = settled(this::holder);
      if (holder == Holder.US) {
        return settled(this::makeDurableAndConfirm);
      }
      // Were the previous commit gone too, ours could have been a version and been cleaned up.
      boolean mayHaveBeenOurs = doubt != null || holder == Holder.NOBODY;
      if (mayHaveBeenOurs && !settled(this::previousHolds)) {
        throw unknown("the log has been cleaned up past that version meanwhile", doubt);
      }
      if (holder == Holder.ANOTHER || doubt == null) {
        return Result.LOST;
      }
      if (root.isLocal()) {
        // A local call that has returned cannot take effect later.
        throw doubt;
      }
      if (tries == TRIES) {
        throw unknown("the store keeps failing, and a request may still be under way", doubt);
      }
      settled(this::pause);
    }
  }

  /** Returns whether the file was created, or empty if the reply was lost. */
  private Optional<Boolean> create() {
    boolean[] sent = {false};
    try {
      return Optional.of(
          log.publish(
              draft.version(),
              out -> {
                draft.writeTo(out);
                sent[0] = true;
              }));
    } catch (TidelogException failure) {
      boolean refused =
          failure.code() == ErrorCode.UNSUPPORTED_STORE
              || failure.getCause() instanceof AccessDeniedException;
      // The only attempt of a request was turned down, so there is nothing to read back.
      boolean definite = !sent[0] || failure.getCause() instanceof RefusedException;
      if (doubt == null && (definite || (refused && settled(this::holder) != Holder.US))) {
        throw failure;
      }
      doubt = failure;
      return Optional.empty();
    }
  }

  private Holder holder() {
    try {
      return log.info(draft.version())
          .map(
              info ->
                  Objects.equals(info.txnId(), draft.info().txnId()) ? Holder.US : Holder.ANOTHER)
          .orElse(Holder.NOBODY);
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      // Ours is published whole or not at all.
      return Holder.ANOTHER;
    }
  }

  private Result makeDurableAndConfirm() {
    root.doing(
        "sync",
        log.pathOf(draft.version()),
        (store, path) -> {
          store.sync(path);
          return true;
        });
    return confirm();
  }

  /**
   * Cleanup deletes oldest first, so while the previous commit stands, the version was never used.
   */
  private Result confirm() {
    if (draft.previous() != null && previousHolds()) {
      return Result.WON;
    }
    if (isPartOfTheLog()) {
      return Result.WON;
    }
    root.deleter().delete(log.pathOf(draft.version()), Deleter.Reason.UNCOMMITTED);
    if (doubt != null) {
      throw unknown("the log has been cleaned up past that version meanwhile", doubt);
    }
    return Result.WITHDRAWN;
  }

  private boolean previousHolds() {
    LogState previous = draft.previous();
    return previous == null
        ? log.list(1, Long.MAX_VALUE).latestVersion() < 0
        : previous.stillHolds();
  }

  /** Judges our file by what follows it, as what came before is gone or has changed. */
  private boolean isPartOfTheLog() {
    long version = draft.version();
    LogListing later = log.list(version, Long.MAX_VALUE);
    Optional<CommitInfo> next = log.info(version + 1);
    if (next.isPresent()
        && draft.mark(log).sha256().orElseThrow().equals(next.get().previousHash())) {
      return true;
    }
    if (holder() != Holder.US) {
      throw unknown("the log has been cleaned up past that version meanwhile", null);
    }
    if (next.isEmpty()) {
      // A real commit would have been cleaned up before its successor.
      return later.latestVersion() <= version
          && (!later.checkpoints().isEmpty() || followsOurTable());
    }
    Long nextStamp = next.get().inCommitTimestamp();
    Long ownStamp = draft.info().inCommitTimestamp();
    if (next.get().previousHash() != null
        || (nextStamp != null && ownStamp != null && nextStamp <= ownStamp)) {
      return false;
    }
    if (version == 0) {
      return log.states().latest().metadata().id().equals(draft.state(log).metadata().id());
    }
    throw unknown(
        "the commit before it has changed or gone, and the one after it is another engine's", null);
  }

  /** Tells a previous commit that was fixed by hand from one of another table. */
  private boolean followsOurTable() {
    LogState previous = draft.previous();
    if (previous == null) {
      return true;
    }
    try {
      return log.states().at(previous.version()).metadata().id().equals(previous.metadata().id());
    } catch (TidelogException e) {
      if (e.code() == ErrorCode.STORAGE_FAILURE) {
        throw e;
      }
      return false;
    }
  }

  private boolean pause() {
    root.environment()
        .sleeper()
        .sleep(Duration.ofMillis(50 + root.environment().random().nextInt(200)));
    return true;
  }

  /**
   * Runs a step that comes after the write. An interrupt waits, since the caller needs the answer.
   */
  private <T> T settled(Supplier<T> step) {
    boolean interrupted = false;
    try {
      for (int tries = 1; ; tries++) {
        interrupted |= Thread.interrupted();
        try {
          return step.get();
        } catch (TidelogException e) {
          if (e.code() == ErrorCode.OUTCOME_UNKNOWN) {
            throw e;
          } else if (tries == TRIES) {
            throw unknown("the log could not be read back", e);
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private TidelogException unknown(String reason, @Nullable TidelogException cause) {
    return unknown(root, draft, reason, cause);
  }

  static TidelogException unknown(
      TableRoot root, Draft draft, String reason, @Nullable TidelogException cause) {
    return new TidelogException(
        ErrorCode.OUTCOME_UNKNOWN,
        "Version "
            + draft.version()
            + " of "
            + root
            + " may or may not be this commit (txnId "
            + draft.info().txnId()
            + "): "
            + reason
            + ". Look at the table before writing again, or write with an application id, which makes a retry safe."
            + (cause == null ? "" : " " + cause.getMessage()),
        cause);
  }
}
