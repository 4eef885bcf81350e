package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.housekeeping.VacuumWindow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConcurrentChangesTest {
  private static final String COLUMNS = "id long, v string";

  @TempDir Path root;
  private final StoreSpy store = new StoreSpy();
  private Table other;
  private Table table;

  @BeforeEach
  void create() {
    other =
        Table.create(
            root.toString(), define(COLUMNS).withProperty("delta.enableDeletionVectors", "true"));
    other.append(rows(COLUMNS, 1, "a", 2, "a", 3, "a", 4, "a"));
    table = Table.open(root.toString(), TableOptions.defaults().withStores(store));
  }

  @AfterEach
  void close() {
    table.close();
    other.close();
  }

  /**
   * Lets a rival commit while the operation writes its vector, and returns how often it read the
   * first file.
   */
  private long racing(Runnable rival, Runnable operation) {
    String first =
        files(other).stream()
            .filter(file -> file.action().numRecords().orElseThrow() == 4)
            .findFirst()
            .orElseThrow()
            .path();
    store.once(
        "create",
        ".bin",
        call -> {
          rival.run();
          return call.run();
        });
    store.takePathsRead();
    operation.run();
    return store.takePathsRead().stream().filter(first::equals).count();
  }

  private void upsert(Table on, Object... values) {
    on.write().upsert(rows(COLUMNS, values)).key("id").run();
  }

  @Test
  void anAppendWithinTheKeysRangeCostsNoWorkTwice() {
    assertThat(
            racing(
                () -> other.append(rows(COLUMNS, 0, "b", 8, "b", 99, "b")),
                () -> upsert(table, 1, "c", 9, "c")))
        .isEqualTo(1);
    assertThat(lines(table))
        .containsExactly("0,b", "1,c", "2,a", "3,a", "4,a", "8,b", "9,c", "99,b");
  }

  @Test
  void aCompactionOfFilesThatWereOnlyReadCostsNoWorkTwice() {
    other.append(rows(COLUMNS, 5, "b", 20, "b"));
    other.append(rows(COLUMNS, 6, "b", 21, "b"));
    assertThat(
            racing(
                () ->
                    assertThat(other.write().compact(Filter.gt("id", 4)).removedFiles()).hasSize(2),
                () -> upsert(table, 1, "c", 9, "c")))
        .isEqualTo(1);
    assertThat(lines(table)).hasSize(9).contains("1,c", "9,c");
  }

  @Test
  void aDeleteTakesTheMatchingRowsOfAnAppendThatCameFirst() {
    assertThat(
            racing(
                () -> other.append(rows(COLUMNS, 1, "b", 7, "b")),
                () -> table.delete(Filter.eq("id", 1))))
        .isEqualTo(1);
    assertThat(lines(table)).containsExactly("2,a", "3,a", "4,a", "7,b");
  }

  @Test
  void underWriteSerializableADeleteLeavesThemAndAnUpsertDoesNot() {
    other.write().set(Map.of("delta.isolationLevel", "WriteSerializable"));
    racing(() -> other.append(rows(COLUMNS, 1, "b")), () -> table.delete(Filter.eq("id", 1)));
    racing(() -> other.append(rows(COLUMNS, 9, "b")), () -> upsert(table, 2, "c", 9, "c"));
    assertThat(lines(table)).containsExactly("1,b", "2,c", "3,a", "4,a", "9,c");
  }

  @Test
  void theLoserOfTwoUpsertsOfANewKeyUpdatesIt() {
    assertThat(racing(() -> upsert(other, 9, "b"), () -> upsert(table, 1, "c", 9, "c")))
        .isEqualTo(2);
    assertThat(lines(table)).containsExactly("1,c", "2,a", "3,a", "4,a", "9,c");
    assertThat(Maintenance.of(table).planVacuum(VacuumWindow.forced(Duration.ZERO)).deleted())
        .as("what the first attempt wrote is gone")
        .hasSize(1);
  }

  @Test
  void aRowThatHeldBackAnInsertIsFollowedThroughACompaction() {
    other.append(rows(COLUMNS, 9, "b"));
    other.append(rows(COLUMNS, 10, "b"));
    racing(
        () -> {
          other.write().compact(Filter.gt("id", 4));
          other.delete(Filter.gt("id", 4));
        },
        () ->
            table
                .write()
                .merge(rows(COLUMNS, 1, "c", 9, "c"), "t.id = s.id")
                .whenMatched("t.id = 1")
                .delete()
                .whenNotMatched()
                .insertAll()
                .run());
    assertThat(lines(table)).containsExactly("2,a", "3,a", "4,a", "9,c");
  }

  @Test
  void aConstraintThatCameFirstIsObeyed() throws IOException {
    assertFails(
        ErrorCode.INVALID_INPUT,
        () ->
            racing(
                () -> other.write().set(Map.of("delta.constraints.c", "v <> 'c'")),
                () -> upsert(table, 1, "c")));
    assertThat(stored(root)).hasSize(1);
  }

  @Test
  void aRivalThatWroteTheSameBatchMakesItARepeat() throws IOException {
    Function<Table, ChangeResult> batch =
        on -> on.write().application("job", 1).execute("UPDATE t SET v = v || '+' WHERE id = 1");
    racing(
        () -> assertThat(batch.apply(other).rowsUpdated()).isEqualTo(1),
        () ->
            assertThat(batch.apply(table))
                .hasToString("ALREADY_WRITTEN at version 2: 0 inserted, 0 updated, 0 deleted"));
    assertThat(lines(table)).contains("1,a+");
    assertThat(stored(root)).hasSize(3);
  }

  @Test
  void upsertsBesideABusyAppenderAllCommitAndLeaveOneRowForEachKey() {
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService threads = Executors.newCachedThreadPool();
    CompletableFuture<?> appender =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                other.append(rows(COLUMNS, -1, "x", 1000, "x"));
              }
            },
            threads);
    try {
      IntStream.range(0, 3)
          .mapToObj(
              writer ->
                  CompletableFuture.runAsync(
                      () ->
                          IntStream.range(10, 15)
                              .forEach(id -> upsert(writer == 0 ? other : table, id, "u", 1, "u")),
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      done.set(true);
      appender.join();
      threads.shutdown();
    }
    assertThat(lines(table.latest().scan().where(Filter.eq("v", "u")).rows()))
        .containsExactly("1,u", "10,u", "11,u", "12,u", "13,u", "14,u");
  }

  @Test
  void aDeleteFetchesEachFileOnce() {
    other
        .write()
        .set(Map.of("delta.enableDeletionVectors", "false", "delta.enableChangeDataFeed", "true"));
    IntStream.range(0, 5).forEach(i -> other.append(rows(COLUMNS, 1, "b", 5, "b")));
    List<String> paths = files(other).stream().map(DataFile::path).toList();
    table.delete(Filter.eq("id", 1));
    assertThat(store.takePathsRead().stream().filter(path -> path.startsWith("part-")))
        .containsExactlyInAnyOrderElementsOf(paths);
  }
}
