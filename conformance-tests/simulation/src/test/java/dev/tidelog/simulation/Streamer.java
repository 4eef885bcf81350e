package dev.tidelog.simulation;

import dev.tidelog.Sink;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;

/**
 * Feeds a sink, beside a twin of the same name that works on the same partition. The simulation
 * runs background tasks at once, so each offset is a batch of its own.
 */
final class Streamer extends Actor {
  private static final String APPLICATION = "tidelog.sink.1/feed/p";

  /** An open sink, with the last offset that it has reported or taken. */
  private record Feed(Table table, Sink sink, long last) {}

  private Optional<Feed> kept = Optional.empty();

  Streamer(Site site, String name) {
    super(site, name);
  }

  @Override
  void act() {
    feed(world.chance(0.5));
  }

  @Override
  void finish() {
    feed(true);
    Operation last = machine.operation();
    world.require(last.versions.size() == 1, Invariant.WORK_GETS_DONE, () -> last + " failed");
  }

  private void feed(boolean resumes) {
    Optional<Feed> before = kept;
    kept = Optional.empty();
    Optional<ErrorCode> error =
        attempt(
            "sink",
            operation -> {
              Table table = table();
              Optional<Feed> open = before.filter(feed -> feed.table().equals(table));
              // The other writers' files are no Parquet, and so cannot be compacted.
              Sink sink =
                  open.map(Feed::sink)
                      .orElseGet(
                          () ->
                              table
                                  .sink("feed")
                                  .flushAfter(Duration.ZERO)
                                  .withoutCompaction()
                                  .open());
              try {
                long last =
                    resumes || open.isEmpty()
                        ? sink.resumeAt("p").orElse(0) - 1
                        : open.get().last();
                kept = Optional.of(new Feed(table, sink, send(sink, last, operation)));
              } finally {
                if (kept.isEmpty()) {
                  discard(sink);
                }
              }
            },
            code -> code == ErrorCode.CONFLICT);
    Operation operation = machine.operation();
    operation.refused = error.filter(code -> code != ErrorCode.OUTCOME_UNKNOWN).isPresent();
    world.require(
        operation.versions.size() <= (operation.refused ? 0 : 1),
        Invariant.NO_COMMIT_IS_DOUBLED,
        () -> operation + " ended with " + error + ", and made " + operation.versions);
  }

  /**
   * Sends a row that stands for all messages after {@code last}, so it may follow no other offset.
   */
  private long send(Sink sink, long last, Operation operation) {
    long offset = last + world.random().nextInt(1, 6);
    operation.premise = previous -> offsetIn(previous) == last;
    var unused =
        sink.add(
            "p",
            offset,
            Row.of(Curator.SCHEMA, offset, LocalDate.ofEpochDay(world.now() / World.DAY)));
    sink.flush();
    world.require(
        offsetIn(ledger.head()) >= offset,
        Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
        () -> operation + " was acknowledged, but the table lacks the offset " + offset);
    return offset;
  }

  private void discard(Sink sink) {
    try {
      sink.close();
    } catch (TidelogException | IllegalStateException again) {
      world.count("sink stopped");
    }
  }

  private static long offsetIn(Version version) {
    return version.applications().getOrDefault(APPLICATION, -1L);
  }
}
