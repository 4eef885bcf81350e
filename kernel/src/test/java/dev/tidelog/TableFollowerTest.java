package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.data.Variant;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.history.Cursor;
import dev.tidelog.housekeeping.Hold;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableFollowerTest {
  private static final String COLUMNS = "id long, city string";

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock(Instant.parse("2031-01-01T00:00:00Z"));
  private final TableOptions options = TableOptions.defaults().withClock(clock);
  private Table table;

  private Table create(TableDefinition definition) {
    table = Table.create(folder.resolve("t").toString(), definition, options);
    return table;
  }

  @AfterEach
  void close() {
    table.close();
  }

  private static List<String> changes(Rows rows) {
    return rows.toList().stream().map(row -> row.get("_change_type") + " " + row.get(0)).toList();
  }

  private static List<String> next(TableFollower follower) {
    return changes(follower.poll().orElseThrow().rows());
  }

  private void passDays(int days) {
    clock.set(clock.instant().plus(Duration.ofDays(days)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "delta.enableDeletionVectors", "delta.enableChangeDataFeed"})
  void applyingEachBatchGivesThatVersion(String feature) {
    create(define(COLUMNS).partitionedBy("city").withProperty(feature, "true"));
    Random random = new Random(feature.length());
    List<List<Object>> applied = new ArrayList<>();
    TableFollower follower = TableFollower.of(table);
    for (int step = 0; step < 30; step++) {
      long id = random.nextInt(5);
      switch (random.nextInt(8)) {
        case 0 -> table.delete(Filter.eq("id", id));
        case 1 -> table.write().update(Map.of("id", "id + 1"), Filter.eq("id", id));
        case 2 -> table.write().compact();
        case 3 ->
            table.write().restore(table.atVersion(random.nextLong(table.latest().version() + 1)));
        case 4 -> table.overwrite(rows(COLUMNS, id, "Oslo", 1L, "Oslo", 1L, null));
        default -> table.append(rows(COLUMNS, id, "Oslo", id, "Oslo", 2L, "Oslo", 1L, null));
      }
      for (Optional<TableFollower.Batch> batch = follower.poll();
          batch.isPresent();
          batch = follower.poll()) {
        for (Row row : batch.get().rows().toList()) {
          List<Object> values = Arrays.asList(row.get(0), row.get(1));
          assertThat(
                  row.getString("_change_type").matches("insert|update_postimage")
                      ? applied.add(values)
                      : applied.remove(values))
              .isTrue();
          assertThat(row.get("_commit_timestamp"))
              .isEqualTo(table.timeOf(batch.get().commit().version()).timestamp());
        }
        assertThat(applied)
            .containsExactlyInAnyOrderElementsOf(
                table.atVersion(batch.get().cursor().version()).scan().rows().toList().stream()
                    .map(row -> Arrays.asList(row.get(0), row.get(1)))
                    .toList());
      }
      follower =
          random.nextBoolean()
              ? follower
              : TableFollower.after(
                  table, Cursor.parse(follower.cursor().orElseThrow().toString()));
    }
  }

  @Test
  void onlyRowsThatAreEqualInEveryValueCancel() {
    String columns = "id long, a string, b string, d double, tags array<string>, v variant";
    Variant one = Variant.parse("{\"k\": 1}");
    create(define(columns))
        .append(
            rows(
                columns,
                1L,
                "x",
                "",
                Double.NaN,
                List.of("a"),
                one,
                1L,
                "x",
                "",
                Double.NaN,
                List.of("a"),
                one,
                2L,
                "ab",
                "c",
                0.0,
                null,
                null,
                3L,
                null,
                "",
                0.0,
                null,
                null,
                4L,
                "",
                "",
                0.0,
                null,
                null,
                5L,
                "",
                "",
                0.0,
                List.of(),
                null));
    TableFollower follower = TableFollower.of(table);
    assertThat(next(follower)).hasSize(6);
    table.overwrite(
        rows(
            columns,
            1L,
            "x",
            "",
            Double.NaN,
            List.of("a"),
            one,
            2L,
            "a",
            "bc",
            0.0,
            null,
            null,
            3L,
            "",
            null,
            0.0,
            null,
            null,
            4L,
            "",
            "",
            -0.0,
            null,
            null,
            5L,
            "",
            "",
            0.0,
            null,
            null));
    assertThat(next(follower))
        .containsExactly(
            "delete 1",
            "delete 2",
            "delete 3",
            "delete 4",
            "delete 5",
            "insert 2",
            "insert 3",
            "insert 4",
            "insert 5");
  }

  @Test
  void aSchemaChangeIsAnEventAndAReplacementASnapshot() {
    create(define(COLUMNS)).append(rows(COLUMNS, 1L, "Oslo"));
    TableFollower follower = TableFollower.of(table);
    assertThat(follower.poll().orElseThrow().isSnapshot()).isTrue();
    table.write().mergeSchema().append(rows("id long, note string", 2L, "new"));
    table.write().set(Map.of("a", "b"));
    table.write().replace(define("name string"), rows("name string", "Ada"));

    TableFollower.Batch wider = follower.poll().orElseThrow();
    assertThat(List.of(wider.changesSchema(), wider.isSnapshot())).containsExactly(true, false);
    assertThat(wider.rows().toList())
        .singleElement()
        .extracting(row -> row.get("note"))
        .isEqualTo("new");
    TableFollower.Batch quiet = follower.poll().orElseThrow();
    assertThat(quiet.changesSchema()).isFalse();
    assertThat(changes(quiet.rows())).isEmpty();
    TableFollower.Batch replaced = follower.poll().orElseThrow();
    assertThat(List.of(replaced.changesSchema(), replaced.isSnapshot()))
        .containsExactly(true, true);
    assertThat(changes(replaced.replacedRows().orElseThrow()))
        .containsExactlyInAnyOrder("delete 1", "delete 2");
    assertThat(changes(replaced.rows())).containsExactly("insert Ada");
    assertThat(follower.poll(Duration.ofMillis(15))).isEmpty();
  }

  @Test
  void aTimeStartsAtTheFirstCommitFromThenOn() {
    Instant born = clock.instant();
    create(define(COLUMNS));
    passDays(1);
    table.append(rows(COLUMNS, 1L, "Oslo"));
    passDays(2);
    assertThat(TableFollower.since(table, Instant.EPOCH).poll().orElseThrow().commit().version())
        .isZero();
    assertThat(next(TableFollower.since(table, born.plusSeconds(1)))).containsExactly("insert 1");
    assertFails(
        ErrorCode.TIME_AFTER_LATEST,
        TableFollower.since(table, clock.instant().plusSeconds(1))::poll);

    TableFollower late = TableFollower.since(table, clock.instant().minusSeconds(1));
    assertThat(late.poll()).isEmpty();
    assertThat(late.cursor().orElseThrow().version()).isEqualTo(1);
    table.append(rows(COLUMNS, 2L, "Oslo"));
    assertThat(next(late)).containsExactly("insert 2");
  }

  @Test
  void aReplicaThatLagsIsWaitedForUntilItIsPromoted() {
    String replica = folder.resolve("replica").toString();
    Replication.between(create(define(COLUMNS)).toString(), replica, options).copy();
    table.append(rows(COLUMNS, 1L, "Oslo"));
    Cursor cursor = TableFollower.of(table).poll().orElseThrow().cursor();
    try (Table standby = Table.open(replica, options)) {
      TableFollower follower = TableFollower.after(standby, cursor);
      assertThat(follower.poll()).isEmpty();
      Recovery.at(replica, options).promote();
      assertFails(ErrorCode.CURSOR_DIVERGED, follower::poll);
      standby.append(rows(COLUMNS, 1L, "Oslo"));
      assertFails(ErrorCode.CURSOR_DIVERGED, follower::poll);
    }
  }

  @Test
  void aHoldKeepsWhatIsNotAcknowledgedUntilItExpires() {
    create(define(COLUMNS)).append(rows(COLUMNS, 1L, "Oslo"));
    TableFollower follower = TableFollower.of(table).holding("billing", Duration.ofDays(60));
    Cursor first = follower.poll().orElseThrow().cursor();
    table.overwrite(rows(COLUMNS, 2L, "Oslo"));
    table.overwrite(rows(COLUMNS, 3L, "Oslo"));
    table.checkpoint();
    Cursor second = follower.poll().orElseThrow().cursor();
    passDays(50);
    assertThat(Maintenance.of(table).planVacuum(VacuumWindow.ofTable()).deleted()).isEmpty();
    Maintenance.of(table).maintain();
    assertThat(next(TableFollower.after(table, first))).containsExactly("delete 1", "insert 2");

    follower.acknowledge(second);
    assertThat(table.latest().version()).isEqualTo(3);
    assertThat(Maintenance.of(table).vacuum().deleted()).hasSize(1);
    assertThat(next(TableFollower.after(table, second))).containsExactly("delete 2", "insert 3");
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> next(TableFollower.after(table, first)));

    passDays(61);
    Maintenance.of(table).maintain();
    assertFails(ErrorCode.VERSION_UNAVAILABLE, TableFollower.after(table, second)::poll);
    assertFails(ErrorCode.VERSION_UNAVAILABLE, follower::poll);
  }

  @Test
  void anIdleFollowerRenewsItsHold() {
    TableFollower follower =
        TableFollower.of(create(define(COLUMNS))).holding("idle", Duration.ofDays(7));
    follower.poll();
    passDays(6);
    assertThat(follower.poll()).isEmpty();
    assertThat(TableFollower.holdsOn(table))
        .singleElement()
        .extracting(Hold::expires)
        .isEqualTo(clock.instant().plus(Duration.ofDays(7)));
  }

  @Test
  void aStalledWritersFileInTheCleanedRangeIsNoCommit() throws IOException {
    TableFollower follower = TableFollower.of(create(define(COLUMNS)));
    follower.poll();
    table.append(rows(COLUMNS, 1L, "Oslo"));
    table.append(rows(COLUMNS, 2L, "Oslo"));
    Path first = folder.resolve("t/_delta_log/00000000000000000001.json");
    byte[] stray = Files.readAllBytes(first);
    passDays(40);
    table.checkpoint();
    Maintenance.of(table).cleanup();
    assertThat(first).doesNotExist();
    Files.write(first, stray);
    assertFails(ErrorCode.VERSION_UNAVAILABLE, follower::poll);
  }

  @Test
  void aHoldThatCannotBeReadStopsDeletingUntilItIsReleased() throws IOException {
    TableFollower.of(create(define(COLUMNS))).holding("a", Duration.ofDays(1)).poll();
    Files.writeString(folder.resolve("t/_tidelog/holds/a.json"), "{\"formatVersion\": 2}");
    assertFails(ErrorCode.UNSAFE_OPERATION, Maintenance.of(table)::vacuum);
    assertFails(ErrorCode.UNSAFE_OPERATION, Maintenance.of(table)::cleanup);
    TableFollower.release(table, "a");
    assertThat(Maintenance.of(table).vacuum().deleted()).isEmpty();
    assertFails(ErrorCode.INVALID_INPUT, () -> TableFollower.release(table, "a"));
    assertFails(ErrorCode.INVALID_INPUT, () -> TableFollower.release(table, "../replica"));
  }
}
