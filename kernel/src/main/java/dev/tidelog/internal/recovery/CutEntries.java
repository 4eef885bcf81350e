package dev.tidelog.internal.recovery;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Cut;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds one table's place in a {@link Cut}, and makes it final. */
public final class CutEntries {
  private CutEntries() {}

  /**
   * Returns the version at an instant, or empty if the table did not exist yet. It fails with
   * {@code TIME_AFTER_LATEST} where the table cannot know that version.
   */
  public static Optional<Cut.Entry> at(TableContext table, String name, Instant instant) {
    // Each of these three is read before the next, which then has at least what it speaks of.
    Optional<RecoveryPoint> point = RecoveryPoint.read(table.root());
    LogState head = table.log().latestSound().requireReadable();
    CommitTime found;
    try {
      found = table.timeline().resolve(instant, TimeBound.AT_OR_BEFORE_OR_LATEST);
    } catch (TidelogException e) {
      if (e.code() == ErrorCode.TIME_BEFORE_EARLIEST && isMadeAfter(table, instant)) {
        return Optional.empty();
      }
      throw e;
    }
    boolean isPast =
        table.timeline().upTo(head).of(head.version()).timestamp().toEpochMilli()
            >= instant.toEpochMilli();
    Optional<ReplicaManifest> manifest =
        ReplicaManifest.read(table.root(), head.metadata().id())
            .filter(own -> own.source() != null);
    if (manifest.isPresent()) {
      // What another engine wrote to a replica says nothing of the source's past.
      long copied = manifest.get().claimed();
      if (found.version() > copied) {
        throw new TidelogException(
            ErrorCode.REPLICA_DIVERGED,
            "Version "
                + found.version()
                + " of the replica "
                + table.root()
                + " was not brought by a copy, so it may not be its source's. Choose an earlier time, or run Recovery.promote on the replica to make that version count.");
      }
      isPast &=
          found.version() < copied || found.timestamp().toEpochMilli() >= instant.toEpochMilli();
    }
    if (!isPast) {
      requireKnown(head, point, instant);
    }
    return Optional.of(
        new Cut.Entry(
            name,
            found.version(),
            head.log().sha256(found.version()),
            isPast && head.hasInCommitTimestamps()));
  }

  /**
   * Closes the past with an empty commit after the instant, unless a commit has done so, and
   * returns the entry as it then stands.
   */
  public static Cut.Entry madeFinal(TableContext table, String name, Instant instant) {
    table
        .committer()
        .commit(
            head -> {
              if (!head.hasInCommitTimestamps()) {
                throw new TidelogException(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    head.root()
                        + " goes by its files' times, which can change, so no cut of it is final. Run Recovery.at(TABLE).adopt() first.");
              }
              if (table.timeline().upTo(head).of(head.version()).timestamp().toEpochMilli()
                  >= instant.toEpochMilli()) {
                return Optional.empty();
              }
              requireNotAhead(head.root(), instant);
              return Optional.of(
                  Change.of("CUT", List.of())
                      .withParameters(Map.of("instant", instant.toString()))
                      .after(instant.toEpochMilli()));
            });
    return at(table, name, instant)
        .orElseThrow(
            () ->
                new TidelogException(
                    ErrorCode.TIME_BEFORE_EARLIEST,
                    table.root()
                        + " was made after "
                        + instant
                        + ", so it is not the table that the cut names. Take a new cut."));
  }

  /**
   * A file time that a plain copy has reset must not pass for the time at which a table was made.
   */
  private static boolean isMadeAfter(TableContext table, Instant instant) {
    if (table.log().earliestVersion() != 0) {
      return false;
    }
    CommitTime first = table.timeline().timeOf(0);
    Optional<Long> written =
        table.log().commits().info(0).map(info -> info.json().number("timestamp"));
    return first.timestamp().isAfter(instant)
        && (first.timestampSource() != TimestampSource.FILE_TIME
            || written.map(millis -> millis > instant.toEpochMilli()).orElse(false));
  }

  private static void requireKnown(LogState head, Optional<RecoveryPoint> point, Instant instant) {
    TableRoot root = head.root();
    if (head.replicaOf().isEmpty()) {
      requireNotAhead(root, instant);
      return;
    }
    Optional<Instant> current =
        point.filter(known -> known.holdsFor(head)).map(known -> known.assured(root.environment()));
    if (current.filter(time -> time.toEpochMilli() >= instant.toEpochMilli()).isEmpty()) {
      throw new TidelogException(
          ErrorCode.TIME_AFTER_LATEST,
          "The replica "
              + root
              + current
                  .map(time -> " was last known to be current at " + time)
                  .orElse(" is not known to have been current after its latest commit")
              + ", so it may lack commits up to "
              + instant
              + ". Copy to it first, or choose an earlier time.");
    }
  }

  private static void requireNotAhead(TableRoot root, Instant instant) {
    if (instant.toEpochMilli() > root.environment().clock().millis()) {
      throw new TidelogException(
          ErrorCode.TIME_AFTER_LATEST,
          "The time "
              + instant
              + " is yet to come, so the version of "
              + root
              + " then is not known. Choose an earlier time.");
    }
  }
}
