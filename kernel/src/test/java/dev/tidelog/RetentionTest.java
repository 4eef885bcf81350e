package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.Commit;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table is a log without data files, so a run that read or rewrote one would fail. */
class RetentionTest {
  private static final RetentionPolicy WEEK = RetentionPolicy.keep(7, Granularity.DAY);
  private static final TableOptions OPTIONS =
      TableOptions.defaults()
          .withClock(Clock.fixed(Instant.parse("2025-03-20T01:00:00Z"), ZoneOffset.UTC));

  @TempDir Path folder;
  private Table table;
  private Retention retention;

  @BeforeEach
  void createTable() {
    table = new Table(OPTIONS.context(folder.toString()));
    retention = Retention.of(table);
    Metadata metadata =
        Metadata.of("id", Schema.parse("id long, day date"), List.of("day"), Map.of(), 0);
    table.context().committer().create(Change.of("CREATE TABLE", List.of(metadata)));
    add("old", "2025-03-01");
    add("edge", "2025-03-12");
    add("new", "2025-03-19");
  }

  @AfterEach
  void closeTable() {
    table.close();
  }

  private void commit(Action action) {
    table.context().committer().commit(state -> Optional.of(Change.of("WRITE", List.of(action))));
  }

  private void add(String path, String day) {
    commit(AddFile.of(path, Map.of("day", day), 100, 0, "{\"numRecords\":3}", null));
  }

  private Metadata metadata() {
    return table.context().log().latest().metadata();
  }

  /** Runs the stored policy through a handle that is overtaken just before its first commit. */
  private RetentionReport runOvertakenBy(Runnable rival) {
    StoreSpy stores = new StoreSpy();
    stores.once(
        "createIfAbsent",
        ".json",
        call -> {
          rival.run();
          return call.run();
        });
    try (Table slow = Table.open(folder.toString(), OPTIONS.withStores(stores))) {
      return Retention.of(slow).run();
    }
  }

  @Test
  void aRunDropsWhatItsPlanSaidAndRecordsIt() {
    long before = retention.set(WEEK);
    RetentionReport plan = retention.plan();
    assertThat(table.latest().version()).isEqualTo(before);

    RetentionReport done = retention.run();
    assertThat(done.dropped()).containsExactly("edge", "old").isEqualTo(plan.dropped());
    assertThat(done.version()).isEqualTo(before + 1);
    assertThat(table.latest().size().numFiles()).isEqualTo(1);
    assertThat(table.atVersion(before).size().numFiles()).isEqualTo(3);
    assertThat(folder.toFile().list()).containsExactly("_delta_log");
    try (Stream<Commit> history = table.history()) {
      Commit commit = history.findFirst().orElseThrow();
      assertThat(commit.operation()).isEqualTo("RETENTION");
      assertThat(commit.parameters())
          .containsEntry("policy", "RETENTION=7D ON COLUMN day")
          .containsEntry("boundary", "2025-03-13T00:00:00Z");
      assertThat(commit.metrics())
          .isEqualTo(
              Map.of(
                  "numRemovedPartitions",
                  "2",
                  "numRemovedFiles",
                  "2",
                  "numDeletedRows",
                  "6",
                  "numRemovedBytes",
                  "200"));
    }
    assertThat(retention.run().version()).isEqualTo(done.version());
  }

  @Test
  void aZoneNeedsTheOptionToBeStoredButNotToRun() {
    RetentionPolicy zoned = WEEK.inZone("America/Los_Angeles");
    assertThatThrownBy(() -> retention.set(zoned))
        .hasMessageContaining(RetentionPolicy.TIME_ZONE_OPTION);
    assertThat(retention.policy()).isEmpty();

    try (Table allowed =
        Table.open(folder.toString(), OPTIONS.withConf(RetentionPolicy.TIME_ZONE_OPTION, "true"))) {
      Retention.of(allowed).set(zoned);
    }
    assertThat(retention.policy()).contains(zoned.onColumn("day"));
    assertThat(retention.run().dropped()).containsExactly("old");
    retention.set(WEEK);
    assertThat(retention.policy()).contains(WEEK.onColumn("day"));
  }

  @ParameterizedTest
  @CsvSource({
    "timeZone, Mars/Olympus",
    "timezone, Asia/Tokyo",
    "count, 0",
    "column, id",
    "formatVersion, 2"
  })
  void anInvalidStoredPolicyDropsNothingAndCanBeRemoved(String key, String value) {
    retention.set(WEEK);
    commit(metadata().withProperty("tidelog.retention." + key, value));
    assertFails(ErrorCode.INVALID_POLICY, retention::run);
    add("later", "2025-03-20");
    assertThat(table.latest().size().numFiles()).isEqualTo(4);
    assertThat(retention.unset()).isEqualTo(retention.unset());
    assertThat(retention.policy()).isEmpty();
  }

  @Test
  void anAppendOnlyTableIsRefused() {
    commit(metadata().withProperty("delta.appendOnly", "true"));
    assertThatThrownBy(() -> retention.plan(WEEK)).hasMessageContaining("delta.appendOnly");
  }

  @Test
  void aConcurrentAppendStays() {
    retention.set(WEEK);
    assertThat(runOvertakenBy(() -> add("late", "2025-03-01")).dropped())
        .containsExactly("edge", "old");
    assertThat(table.latest().size().numFiles()).isEqualTo(2);
  }

  @Test
  void aPolicyThatWasLengthenedMeanwhileIsHonoured() {
    retention.set(WEEK);
    assertThat(
            runOvertakenBy(() -> retention.set(RetentionPolicy.keep(10, Granularity.DAY)))
                .dropped())
        .containsExactly("old");
  }

  @Test
  void twoRunsNeverRemoveAFileTwice() {
    long before = retention.set(WEEK);
    assertThat(runOvertakenBy(retention::run).dropped()).isEmpty();
    assertThat(table.latest().version()).isEqualTo(before + 1);
  }
}
