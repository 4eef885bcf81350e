package dev.tidelog.simulation;

import dev.tidelog.TableFollower;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.history.Cursor;
import dev.tidelog.internal.io.Sha256;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Follows the table beside its writers and housekeepers, under a hold. Most data files here are not
 * Parquet, so it judges commits and files. {@link FollowerRun} judges rows.
 */
final class Subscriber extends Actor {
  private final boolean holds;
  private Optional<Cursor> cursor = Optional.empty();

  /**
   * The latest version when the hold was first known to stand. No run deletes what that one needs.
   */
  private long safeFrom = Long.MAX_VALUE;

  Subscriber(Site site, String name, boolean holds) {
    super(site, name);
    this.holds = holds;
  }

  @Override
  void act() {
    if (world.chance(0.4)) {
      follow();
    }
  }

  @Override
  void finish() {
    follow();
    follow();
    world.require(
        cursor.map(Cursor::version).equals(Optional.of(ledger.head().number())),
        Invariant.WORK_GETS_DONE,
        () -> "the follower ended at " + cursor);
  }

  private void follow() {
    Optional<ErrorCode> error =
        attempt(
            "follow",
            operation -> {
              TableFollower follower =
                  cursor
                      .map(at -> TableFollower.after(table(), at))
                      .orElseGet(() -> TableFollower.of(table()));
              if (holds) {
                follower.holding("subscriber", Duration.ofDays(1000));
              }
              for (Optional<TableFollower.Batch> batch = follower.poll();
                  batch.isPresent();
                  batch = follower.poll()) {
                take(batch.get());
                follower.acknowledge(batch.get().cursor());
              }
              world.require(
                  cursor.orElseThrow().version() >= operation.headAtStart,
                  Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
                  () -> operation + " was caught up at " + cursor);
            },
            code ->
                code == ErrorCode.VERSION_UNAVAILABLE
                    && cursor
                        .filter(
                            at ->
                                custody.cleanupReached(
                                        at.version() - world.scenario().checkpointInterval())
                                    || at.version() < custody.promisedFrom())
                        .isPresent());
    if (error.equals(Optional.of(ErrorCode.VERSION_UNAVAILABLE))) {
      world.require(
          !isSafe(),
          Invariant.PINNED_VERSIONS_STAY_READABLE,
          () -> "the hold did not keep " + cursor);
      world.count("subscriber: fell behind");
      cursor = Optional.empty();
    }
  }

  private boolean isSafe() {
    return cursor.filter(at -> at.version() >= safeFrom).isPresent();
  }

  private void take(TableFollower.Batch batch) {
    Version truth = ledger.at(batch.cursor().version());
    world.require(
        batch.cursor().toString().endsWith(":" + Sha256.of(truth.commit().bytes))
            && batch.isSnapshot() == cursor.isEmpty()
            && cursor.map(at -> at.version() + 1 == truth.number()).orElse(true)
            && (!truth.isStamped() || batch.commit().timestamp().toEpochMilli() == truth.stamp()),
        Invariant.READS_ARE_TRUE,
        () -> "after " + cursor + " the follower got " + batch.commit() + " as " + batch.cursor());
    if (isSafe() && !custody.hasForfeits()) {
      world.count("subscriber: commit under a hold");
      world.require(
          Stream.concat(truth.added().stream(), truth.removed().stream())
              .allMatch(site.source()::has),
          Invariant.PINNED_VERSIONS_STAY_READABLE,
          () -> "the hold did not keep the files of version " + truth.number());
    }
    safeFrom = holds ? Math.min(safeFrom, ledger.head().number()) : safeFrom;
    cursor = Optional.of(batch.cursor());
  }
}
