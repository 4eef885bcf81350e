package dev.tidelog.internal.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionWriter;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogCommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stages one draft, and has the catalog decide whether it becomes a version. A catalog gives each
 * version once, so a proposal whose reply was lost is simply sent again, until the version has an
 * owner. The {@code txnId} in that version then shows whose it is.
 */
final class Ratification {
  private static final int TRIES = 10;
  private static final int LONGEST_PAUSE_MILLIS = 2000;

  private record Proposal(
      long version,
      Instant timestamp,
      Entry file,
      List<String> tableActions,
      Optional<String> previousMetadata)
      implements CatalogTable.Proposal {}

  private final CatalogCommitLog log;
  private final TableRoot root;
  private final Draft draft;

  /** Set once a request has failed in a way that may still have ratified the draft. */
  private @Nullable TidelogException doubt;

  private boolean interrupted;

  Ratification(CatalogCommitLog log, Draft draft) {
    this.log = log;
    this.root = log.root();
    this.draft = draft;
  }

  /** Tells whether the draft won its version. Only {@code OUTCOME_UNKNOWN} leaves that open. */
  boolean run() {
    Entry file = log.stage(draft.version(), draft::writeTo);
    try {
      if (!settle(proposal(file))) {
        discard(file);
        return false;
      }
      log.ratified(draft.version(), file);
      publish();
      return true;
    } catch (TidelogException failure) {
      if (doubt != null && failure.code() != ErrorCode.TABLE_EXISTS) {
        throw Publication.unknown(
            root,
            draft,
            "the catalog did not answer, and a request may still be under way",
            failure);
      }
      discard(file);
      throw failure;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean settle(Proposal proposal) {
    for (int tries = 1; ; tries++) {
      TidelogException failure;
      try {
        if (send(proposal)) {
          return true;
        }
        Optional<Boolean> isOurs = owner();
        if (isOurs.isPresent()) {
          return isOurs.get();
        }
        // The catalog takes only so many commits that are not published.
        log.publishUpTo(draft.version() - 1);
        failure =
            doubt != null
                ? doubt
                : new TidelogException(
                    ErrorCode.STORAGE_FAILURE,
                    "The catalog of "
                        + root
                        + " stays too busy to take version "
                        + draft.version()
                        + ". Nothing was committed. Try again later.");
      } catch (TidelogException e) {
        if (doubt == null || isAnotherTable(e)) {
          throw e;
        }
        failure = e;
      }
      if (tries == TRIES) {
        throw failure;
      }
      pause(tries);
    }
  }

  /** After a lost reply, a refusal of the repeated request says nothing about the first one. */
  private boolean send(Proposal proposal) {
    try {
      return log.table().ratify(proposal);
    } catch (TidelogException failure) {
      if (doubt == null && failure.code() != ErrorCode.OUTCOME_UNKNOWN) {
        throw failure;
      }
      doubt = failure;
      // An interrupt waits, since the caller needs the answer.
      interrupted |= Thread.interrupted();
      return false;
    }
  }

  /**
   * Tells whether the version is the draft's, or is empty while it is nobody's. Even a plain
   * "taken" needs this, since a proxy may have sent the request twice.
   */
  private Optional<Boolean> owner() {
    try {
      if (log.refresh().latestVersion() < draft.version()) {
        return Optional.empty();
      }
      CommitInfo winner =
          log.info(draft.version())
              .orElseThrow(() -> LogErrors.missingCommit(root, draft.version()));
      return Optional.of(Objects.equals(winner.txnId(), draft.info().txnId()));
    } catch (TidelogException failure) {
      doubt = isAnotherTable(failure) ? doubt : failure;
      throw failure;
    }
  }

  private static boolean isAnotherTable(TidelogException failure) {
    return failure.code() == ErrorCode.TABLE_EXISTS || failure.code() == ErrorCode.TABLE_REPLACED;
  }

  private void pause(int tries) {
    interrupted |= Thread.interrupted();
    int longest = Math.min(LONGEST_PAUSE_MILLIS, 10 << tries);
    try {
      root.environment()
          .sleeper()
          .sleep(Duration.ofMillis(1 + root.environment().random().nextInt(longest)));
    } catch (TidelogException interrupt) {
      interrupted |= Thread.interrupted();
    }
  }

  /** The commit stands whatever happens here, and the next writer publishes what is left. */
  private void publish() {
    try {
      log.publishUpTo(draft.version());
    } catch (RuntimeException failure) {
      Warnings.warn(
          "Version "
              + draft.version()
              + " of "
              + root
              + " is committed, and publishing it is left to the next commit. "
              + failure.getMessage());
    }
  }

  private void discard(Entry file) {
    try {
      root.deleter().delete(file.path(), Deleter.Reason.UNCOMMITTED);
    } catch (TidelogException harmless) {
      // Nobody reads a staged file that the catalog does not name.
    }
  }

  private Proposal proposal(Entry file) {
    return new Proposal(
        draft.version(),
        Instant.ofEpochMilli(draft.millis()),
        file,
        draft.tableActions().stream().map(Ratification::line).toList(),
        Optional.ofNullable(draft.previous()).map(previous -> line(previous.metadata())));
  }

  private static String line(Action action) {
    return new String(ActionWriter.toLines(List.of(action)), UTF_8).strip();
  }
}
