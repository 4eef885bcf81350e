package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Changes;
import dev.tidelog.Maintenance;
import dev.tidelog.Records;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.filter.Filter;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/**
 * The workloads of the table of round trips in docs/performance.md, on S3 behind a proxy. The table
 * has 160 commits of one file with two rows, and a checkpoint at version 100. Each workload checks
 * its result, and returns what it sent. Those that change the table say so.
 */
final class DistantTable implements AutoCloseable {
  static final int COMMITS = 160;

  record Event(long id, boolean keep) {}

  private static final Instant LONG_AGO = Instant.parse("2024-01-01T00:00:00Z");

  private final LatencyProxy proxy = Site.proxy();
  private final TableOptions options = Site.through(proxy);

  private final String location = Site.S3.newLocation();

  private final String replica = Site.S3.newLocation();
  private boolean inWaves;

  DistantTable() throws IOException {
    TableOptions then = Site.options().withClock(Clock.fixed(LONG_AGO, ZoneOffset.UTC));
    try (Table table = Table.create(location, definition(), then)) {
      LongStream.rangeClosed(1, COMMITS)
          .forEach(id -> table.append(List.of(new Event(id, true), new Event(id, false))));
    }
  }

  static TableDefinition definition() {
    return TableDefinition.of(Records.schema(Event.class))
        .withProperty("delta.enableDeletionVectors", "false");
  }

  /** Answers the workloads that follow in {@link Waves}, so that round trips can be counted. */
  DistantTable inWaves() {
    inWaves = true;
    return this;
  }

  /** Answers them at once, which is enough to count requests. */
  DistantTable atOnce() {
    inWaves = false;
    return this;
  }

  LatencyProxy proxy() {
    return proxy;
  }

  /** Opens the table and reads one id, and then reads it again from the latest version. */
  List<Traffic> openAndReadTwice() {
    List<Table> opened = new ArrayList<>();
    Traffic first =
        measure(
            () -> {
              opened.add(open());
              readOneId(opened.get(0));
            });
    try (Table table = opened.get(0)) {
      return List.of(first, measure(() -> readOneId(table)));
    }
  }

  /** Reads every row, with or without an option on requests in flight. */
  Traffic scan(UnaryOperator<TableOptions> limit) {
    try (Table table = Table.open(location, limit.apply(options))) {
      return measure(() -> assertThat(table.latest().scan().rows().toList()).hasSize(2 * COMMITS));
    }
  }

  Traffic changes() {
    try (Table table = open()) {
      table.latest();
      return measure(
          () ->
              assertThat(Changes.of(table).fromVersion(1).toVersion(COMMITS).rows().toList())
                  .hasSize(2 * COMMITS));
    }
  }

  Traffic copy() {
    return measure(
        () ->
            assertThat(Replication.between(location, replica, options).copy().version())
                .isEqualTo(COMMITS));
  }

  /** Compares the table with what {@link #copy} made. */
  Traffic verify() {
    return measure(
        () ->
            assertThat(
                    Replication.between(location, replica, options).verify(Depth.SIZE).findings())
                .isEmpty());
  }

  /** Deletes one of the two rows in each of 100 files. */
  Traffic delete() {
    try (Table table = open()) {
      table.latest();
      return measure(
          () ->
              assertThat(table.delete(Filter.parse("id <= 100 AND NOT keep")).rowsRemoved())
                  .isEqualTo(100));
    }
  }

  /** Appends twice, and measures the second. */
  Traffic warmAppend() {
    // The read before a commit is sent again if a second has passed, which a wave may take.
    Clock still = Clock.fixed(Instant.now(), ZoneOffset.UTC);
    try (Table table = Table.open(location, options.withClock(still))) {
      table.append(List.of(new Event(-1, true)));
      return measure(() -> table.append(List.of(new Event(-2, true))));
    }
  }

  /** Merges all files. */
  Traffic compact() {
    try (Table table = open()) {
      table.latest();
      Traffic sent = measure(() -> table.write().compact());
      assertThat(table.latest().size().numFiles()).isEqualTo(1);
      return sent;
    }
  }

  /** Deletes the 100 commits before the checkpoint. */
  Traffic cleanup() {
    try (Table table = open()) {
      table.latest();
      return measure(
          () -> assertThat(Maintenance.of(table).cleanup().earliestVersion()).isEqualTo(100));
    }
  }

  private Traffic measure(Runnable work) {
    return inWaves ? proxy.inWaves(work) : proxy.during(Duration.ZERO, work);
  }

  private Table open() {
    return Table.open(location, options);
  }

  private static void readOneId(Table table) {
    assertThat(table.latest().scan().where(Filter.eq("id", 7L)).rows().toList()).hasSize(2);
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }
}
