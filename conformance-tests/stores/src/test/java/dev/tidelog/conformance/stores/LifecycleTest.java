package dev.tidelog.conformance.stores;

import static dev.tidelog.filter.Filter.eq;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Maintenance;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table's whole life, on each store. */
class LifecycleTest {
  private static final Instant LONG_AGO = Instant.parse("2024-01-01T00:00:00Z");

  /** Writes ids 1 to 3 as versions 1 to 3, deletes id 2, and checkpoints version 4. */
  private static String oldTable(Site site) {
    String location = site.newLocation();
    TableOptions then = Site.options().withClock(Clock.fixed(LONG_AGO, ZoneOffset.UTC));
    try (Table table = Table.create(location, Ids.TABLE, then)) {
      LongStream.rangeClosed(1, 3).forEach(id -> table.append(Ids.row(id)));
      table.delete(eq("id", 2L));
      table.checkpoint();
    }
    return location;
  }

  @ParameterizedTest
  @EnumSource
  void eachTimeGivesTheRowsThatHeldThen(Site site) {
    try (Table table = Table.open(oldTable(site), Site.options())) {
      assertThat(
              LongStream.rangeClosed(0, 4)
                  .mapToObj(step -> Ids.in(table.asOf(LONG_AGO.plusMillis(step)))))
          .containsExactly(
              List.of(), List.of(1L), List.of(1L, 2L), List.of(1L, 2L, 3L), List.of(1L, 3L));
    }
  }

  @ParameterizedTest
  @EnumSource
  void cleanupKeepsTheLogFromTheLastExpiredCheckpoint(Site site) throws IOException {
    String location = oldTable(site);
    try (Table table = Table.open(location, Site.options());
        Store store = Site.store(location)) {
      table.append(Ids.row(4));
      DeletionReport report = Maintenance.of(table).cleanup();

      assertThat(report.earliestVersion()).isEqualTo(4);
      assertThat(report.failed()).isEmpty();
      assertThat(store.stat(PlainLog.path(3))).isEmpty();
      assertThat(Ids.in(table.asOf(LONG_AGO.plusSeconds(1)))).containsExactly(1L, 3L);
      assertThatThrownBy(() -> table.asOf(LONG_AGO)).hasMessageContaining("before the earliest");
    }
  }

  @ParameterizedTest
  @EnumSource
  void vacuumDeletesTheRemovedFileAndSparesOneThatMayBeInFlight(Site site) throws IOException {
    String location = oldTable(site);
    try (Table table = Table.open(location, Site.options());
        Store store = Site.store(location)) {
      store.create("in-flight.parquet").close();
      List<String> removed = new ArrayList<>(Ids.files(table.atVersion(3)));
      removed.removeAll(Ids.files(table.latest()));

      assertThat(Maintenance.of(table).vacuum().deleted())
          .filteredOn(path -> path.endsWith(".parquet"))
          .hasSize(1)
          .isEqualTo(removed);
      assertThat(store.stat(removed.get(0))).isEmpty();
      assertThat(store.stat("in-flight.parquet")).isPresent();
      assertThat(Ids.in(table.latest())).containsExactly(1L, 3L);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCopyIsIncrementalAndVerifyFindsARottenFile(Site site) throws IOException {
    String source = oldTable(site);
    String replica = site.newLocation();
    Replication replication = Replication.between(source, replica, Site.options());
    replication.copy();
    String newest;
    try (Table table = Table.open(source, Site.options())) {
      table.append(Ids.row(4));
      newest = Ids.files(table.latest()).get(0);
    }
    assertThat(replication.copy().version()).isEqualTo(5);
    assertThat(replication.copy().filesCopied()).isZero();
    assertThat(replication.verify(Depth.CONTENT).findings()).isEmpty();

    try (Store store = Site.store(replica)) {
      byte[] bytes = store.read(newest, 0, Integer.MAX_VALUE);
      bytes[10]++;
      store.replace(newest, Content.of(bytes));
    }
    assertThat(replication.verify(Depth.CONTENT).findings())
        .filteredOn(Finding::isError)
        .extracting(Finding::path)
        .containsExactly(Optional.of(newest));
  }

  @ParameterizedTest
  @EnumSource(names = {"S3", "AZURE", "GOOGLE"})
  void aPartitionThatEndsInADotIsCopied(Site site) {
    String source = Site.LOCAL.newLocation();
    String replica = site.newLocation();
    try (Table table = Table.create(source, Ids.TABLE)) {
      table.append(Rows.of(Ids.SCHEMA, List.of(Row.of(Ids.SCHEMA, 1L, "Acme Inc."))));
    }
    Replication replication = Replication.between(source, replica, Site.options());
    replication.copy();
    assertThat(replication.verify(Depth.CONTENT).findings()).isEmpty();
    try (Table table = Table.open(replica, Site.options())) {
      assertThat(Ids.in(table.latest())).containsExactly(1L);
    }
  }
}
