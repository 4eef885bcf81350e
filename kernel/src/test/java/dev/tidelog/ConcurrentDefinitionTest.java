package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that race with a change to the table's definition. */
class ConcurrentDefinitionTest {
  @TempDir Path folder;
  private final StoreSpy spy = new StoreSpy();
  private Table table;
  private Table other;

  private void start(TableDefinition definition) {
    table = Table.create(folder.toString(), definition, TableOptions.defaults().withStores(spy));
    other = Table.open(folder.toString());
    table.write().append(rows("id int", 1));
    table.write().append(rows("id int", 2));
  }

  @AfterEach
  void close() {
    table.close();
    other.close();
  }

  /** Lets the other handle act just before the first one publishes a version. */
  private void racing(long version, Runnable winner) {
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(version),
        call -> {
          winner.run();
          return call.run();
        });
  }

  @ParameterizedTest
  @CsvSource({
    "overwrite, 3",
    "delete, 2",
    "compact, 1 2",
    "merge, '3,4'",
    "replace, x",
    "restore, 1"
  })
  void aPinAndAnUnpinFailNoWriteAndOutliveIt(String operation, String expected) {
    start(define("id int"));
    Maintenance pins = Maintenance.of(other);
    pins.pin("old", other.atVersion(1));
    racing(
        4,
        () -> {
          pins.pin("new", other.atVersion(2));
          pins.unpin("old");
        });
    WriteResult result =
        switch (operation) {
          case "overwrite" -> table.overwrite(rows("id int", 3));
          case "delete" -> table.delete(Filter.eq("id", 1));
          case "compact" -> table.write().compact();
          case "merge" -> table.write().mergeSchema().overwrite(rows("id int, more int", 3, 4));
          case "replace" -> table.write().replace(define("name string"), rows("name string", "x"));
          default -> table.write().restore(table.atVersion(1));
        };
    assertThat(result.version()).isEqualTo(6);
    assertThat(String.join(" ", lines(other))).isEqualTo(expected);
    assertThat(pins.pins()).isEqualTo(Map.of("new", 2L));
  }

  @Test
  void aCompactionStillMeetsADeleteOrAnotherPropertyBehindAPin() {
    start(define("id int"));
    racing(
        3,
        () -> {
          Maintenance.of(other).pin("audit", other.latest());
          other.delete(Filter.eq("id", 1));
        });
    assertFails(ErrorCode.CONFLICT, table.write()::compact)
        .hasMessageContaining("version 4 removed");
    table.write().append(rows("id int", 3));
    racing(6, () -> other.write().set(Map.of("owner", "me")));
    assertFails(ErrorCode.CONFLICT, table.write()::compact);
    assertThat(lines(other)).containsExactly("2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void eightThreadsAddTheSameColumns(String mapping) throws Exception {
    start(define("id int").withProperty("delta.columnMapping.mode", mapping));
    // A timestamp_ntz column also upgrades the protocol.
    Schema wider = Schema.parse("id int, more int, at timestamp_ntz");
    Phaser allPrepared = new Phaser(8);
    List<Callable<WriteResult>> appends = new ArrayList<>();
    List<String> expected = new ArrayList<>(List.of("1,null,null", "2,null,null"));
    for (int i = 30; i < 38; i++) {
      Row row = Row.of(wider, i, -i, null);
      Table handle = i % 2 == 0 ? table : other;
      expected.add(i + "," + -i + ",null");
      Iterable<Row> rows =
          () -> {
            allPrepared.arriveAndAwaitAdvance();
            return List.of(row).iterator();
          };
      appends.add(() -> handle.write().mergeSchema().append(Rows.of(wider, rows)));
    }
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<WriteResult> result : threads.invokeAll(appends)) {
        assertThat(result.get().commit()).isPresent();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(lines(table)).isEqualTo(expected);
  }

  @Test
  void theSameColumnOfAnotherTypeIsStillAConflict() {
    start(define("id int"));
    racing(3, () -> other.write().mergeSchema().append(rows("more string", "x")));
    assertFails(ErrorCode.CONFLICT, () -> table.write().mergeSchema().append(rows("more int", 1)));
  }

  @Test
  void aConstraintIsAddedBesideAWriterThatCommitsDuringEveryFullScan() {
    start(define("id int"));
    String oldest = table.atVersion(1).scan().files().toList().get(0).path();
    AtomicInteger scans = new AtomicInteger();
    spy.once(
        "openRanges",
        oldest,
        new StoreSpy.Interceptor() {
          @Override
          public Object around(StoreSpy.RealCall call) throws IOException {
            other.write().append(rows("id int", 10 + scans.incrementAndGet()));
            if (scans.get() < 5) {
              spy.once("openRanges", oldest, this);
            }
            return call.run();
          }
        });
    assertThat(table.write().set(Map.of("delta.constraints.positive", "id > 0")).version())
        .isEqualTo(4);
    assertThat(scans).hasValue(1);
  }

  @Test
  void aConstraintIsCheckedAgainstTheRowsThatWonAndAreStillThere() {
    start(define("id int"));
    Map<String, String> positive = Map.of("delta.constraints.positive", "id > 0");
    racing(3, () -> other.write().append(rows("id int", 3)));
    racing(4, () -> other.write().append(rows("id int", -4)));
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().set(positive))
        .hasMessageContaining("-4");
    other.delete(Filter.eq("id", -4));
    racing(
        6,
        () -> {
          other.write().append(rows("id int", -5, 5));
          other.delete(Filter.eq("id", -5));
        });
    assertThat(table.write().set(positive).version()).isEqualTo(8);
  }
}
