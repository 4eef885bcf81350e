package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
@SuppressWarnings("FutureReturnValueIgnored")
class SinkTest {
  private static final Schema COLUMNS = Schema.parse("id long not null, name string, seq int");

  @TempDir Path root;
  private final StoreSpy store = new StoreSpy();
  private Table table;

  @BeforeEach
  void create() {
    table =
        Table.create(
            root.toString(),
            TableDefinition.of(COLUMNS),
            TableOptions.defaults().withStores(store));
  }

  @AfterEach
  void close() {
    table.close();
  }

  /** A sink that commits only when it is told to. */
  private static Sink.Builder patient(Table table) {
    return table.sink("s").flushAfter(Duration.ofDays(1));
  }

  private static Row row(long id) {
    return Row.of(COLUMNS, id, "n", 0);
  }

  private List<Long> ids() {
    return table.latest().scan().rows().toList().stream()
        .map(row -> row.getLong(0))
        .sorted()
        .toList();
  }

  @Test
  void aRestartResumesAndDropsWhatIsSentAgain() {
    try (Sink sink = patient(table).open()) {
      assertThat(sink.resumeAt("a")).isEmpty();
      sink.add("a", 0, row(1));
      sink.add("a", 0, row(1));
      sink.add("b", 7, List.of(row(2), row(3)));
      sink.add("c", 4, List.of());
      assertThat(ids()).isEmpty();
    }
    assertThat(table.latest().version()).isEqualTo(1);
    assertThat(table.latest().applicationVersion("tidelog.sink.1/s/b")).hasValue(7);
    try (Sink sink = patient(table).open()) {
      assertThat(sink.resumeAt("a")).hasValue(1);
      assertThat(sink.resumeAt("c")).hasValue(5);
      assertThat(sink.add("b", 7, row(2)).toCompletableFuture()).isCompleted();
      sink.add("b", 8, row(4));
    }
    assertThat(ids()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void manyThreadsLoseAndRepeatNothingAndLeaveFewFiles() {
    try (Sink sink = patient(table).flushAtBytes(4_000).open()) {
      List<CompletableFuture<Void>> threads =
          IntStream.range(0, 8)
              .mapToObj(
                  thread ->
                      CompletableFuture.runAsync(
                          () -> {
                            for (int i = 0; i < 1000; i++) {
                              sink.add("p" + thread, i, row(thread * 1000L + i));
                              sink.add("p" + thread, i / 2, row(-1));
                              assertThat(sink.bufferedBytes()).isLessThan(6_000);
                            }
                          },
                          task -> new Thread(task).start()))
              .toList();
      threads.forEach(CompletableFuture::join);
    }
    assertThat(ids()).isEqualTo(LongStream.range(0, 8000).boxed().toList());
    assertThat(table.latest().version()).isGreaterThan(50);
    assertThat(table.latest().size().numFiles()).isLessThan(26);
  }

  @Test
  void ageAloneCommits() {
    try (Sink sink = table.sink("s").flushAfter(Duration.ofMillis(20)).open()) {
      for (long id = 0; id < 2; id++) {
        sink.add("a", id, row(id)).toCompletableFuture().join();
        assertThat(ids()).contains(id);
      }
    }
  }

  @Test
  void aFullSinkBlocksUntilThereIsRoomOrAnInterrupt() throws InterruptedException {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    store.once(
        "createIfAbsent",
        "01.json",
        call -> {
          gate.join();
          return call.run();
        });
    try (Sink sink = patient(table).flushAtBytes(1).open()) {
      sink.add("a", 0, row(0));
      sink.add("a", 1, row(1));
      Thread.currentThread().interrupt();
      assertFails(ErrorCode.INTERRUPTED, () -> sink.add("a", 2, row(-1)));
      assertThat(Thread.interrupted()).isTrue();
      Thread third = new Thread(() -> sink.add("a", 2, row(2)));
      third.start();
      third.join(100);
      assertThat(third.isAlive()).isTrue();
      gate.complete(null);
      third.join();
    }
    assertThat(ids()).containsExactly(0L, 1L, 2L);
  }

  @Test
  void aFailureReachesEveryCallerWhoseRowsAreNotCommitted() {
    Sink sink = patient(table).open();
    CompletionStage<Void> earlier = sink.add("a", 0, row(0));
    sink.flush();
    List<CompletionStage<Void>> lost =
        new CopyOnWriteArrayList<>(List.of(sink.add("a", 1, row(1)), sink.add("b", 0, row(2))));
    store.once(
        "create",
        ".parquet",
        call -> {
          lost.add(sink.add("c", 0, row(3)));
          throw new IllegalArgumentException("broken");
        });
    assertThatThrownBy(sink::flush)
        .hasMessageContaining("has stopped")
        .hasMessageContaining("broken");
    assertThatThrownBy(() -> sink.add("a", 2, row(4))).hasMessageContaining("has stopped");
    assertThatThrownBy(sink::close).hasMessageContaining("broken");
    assertThat(earlier.toCompletableFuture()).isCompleted();
    assertThat(lost)
        .hasSize(3)
        .allSatisfy(stage -> assertThat(stage.toCompletableFuture()).isCompletedExceptionally());
    try (Sink again = patient(table).open()) {
      assertThat(again.resumeAt("a")).hasValue(1);
      assertThat(again.resumeAt("c")).isEmpty();
    }
  }

  @Test
  void aFailureThatPassesIsTriedAgainAndWritesOnce() {
    store.once(
        "create",
        ".parquet",
        call -> {
          throw new IOException("busy");
        });
    store.once(
        "createIfAbsent",
        "01.json",
        call -> {
          call.run();
          store.once(
              "read",
              "01.json",
              read -> {
                throw new IOException("down");
              });
          throw new IOException("no reply");
        });
    try (Sink sink = patient(table).open()) {
      sink.add("a", 0, row(0));
    }
    assertThat(ids()).containsExactly(0L);
  }

  @Test
  void aSecondSinkOfTheNameCannotDoubleRows() {
    try (Table other = Table.open(root.toString());
        Sink successor = patient(other).open()) {
      Sink zombie = patient(table).open();
      assertFails(ErrorCode.INVALID_INPUT, () -> patient(table).open())
          .hasMessageContaining("already open");
      zombie.add("a", 0, row(0));
      zombie.add("a", 1, row(1));
      successor.add("a", 0, row(0));
      successor.flush();
      assertFails(ErrorCode.CONFLICT, zombie::close)
          .hasMessageContaining("a second sink is named s");
    }
    assertThat(ids()).containsExactly(0L);
  }

  @Test
  void aPartitionCanMoveBetweenSinksAndBack() {
    try (Table other = Table.open(root.toString());
        Sink first = patient(table).open();
        Sink second = patient(other).open()) {
      for (Sink owner : List.of(first, second, first)) {
        long offset = owner.resumeAt("a").orElse(0);
        owner.add("a", offset, row(offset));
        owner.flush();
      }
    }
    assertThat(ids()).containsExactly(0L, 1L, 2L);
  }

  @Test
  void aLateOffsetIsNotTakenForARepeat() {
    try (Sink sink = patient(table).open()) {
      sink.add("a", 1, row(1));
      sink.add("a", 3, row(3));
      sink.add("a", 1, row(1));
      assertFails(ErrorCode.INVALID_INPUT, () -> sink.add("a", 2, row(2)))
          .hasMessageContaining("in order");
    }
    assertThat(ids()).containsExactly(1L, 3L);
  }

  @Test
  void badRowsGoToTheHandlerAndTheirOffsetsCount() {
    table.write().set(Map.of("delta.constraints.small", "id < 100"));
    List<String> refused = new CopyOnWriteArrayList<>();
    try (Sink sink =
        patient(table)
            .onBadRow(
                (partition, offset, row, why) ->
                    refused.add(partition + offset + " " + row.get(0) + " " + why.getMessage()))
            .open()) {
      sink.add("a", 0, row(0));
      sink.add("a", 1, Row.of(COLUMNS, "x", "n", 0));
      sink.add("a", 2, Row.of(COLUMNS, null, "n", 0));
      sink.add("a", 3, row(100));
      sink.add("a", 4, row(4));
      sink.add("b", 9, row(101));
      assertThat(sink.resumeAt("b")).hasValue(10);
    }
    assertThat(ids()).containsExactly(0L, 4L);
    assertThat(refused)
        .satisfiesExactly(
            text -> assertThat(text).startsWith("a1 x").contains("does not fit"),
            text -> assertThat(text).startsWith("a2 null").contains("NOT NULL"),
            text -> assertThat(text).startsWith("a3 100 The constraint"),
            text -> assertThat(text).startsWith("b9 101"));
  }

  @Test
  void withoutAHandlerABadRowIsNamed() {
    table.write().set(Map.of("delta.constraints.small", "id < 100"));
    Sink sink = patient(table).open();
    assertFails(
            ErrorCode.INVALID_INPUT,
            () -> sink.add("a", 0, List.of(row(0), Row.of(COLUMNS, "x", "n", 0))))
        .hasMessageContaining("offset 0 of 'a'");
    sink.add("a", 0, row(1));
    sink.flush();
    sink.add("a", 5, row(100));
    assertFails(ErrorCode.INVALID_INPUT, sink::close).hasMessageContaining("offset 5 of 'a'");
    assertThat(ids()).containsExactly(1L);
  }

  @Test
  void theLastEventOfAKeyWins() {
    try (Sink sink = patient(table).upsertBy("id").open()) {
      Schema key = Schema.parse("id long");
      sink.add("a", 0, List.of(row(1), row(2), row(3)));
      sink.flush();
      sink.add("a", 1, Row.of(COLUMNS, 1L, "old", 1));
      sink.add("a", 2, Row.of(COLUMNS, 1L, "new", 0));
      sink.delete("a", 3, Row.of(key, 2L));
      sink.delete("a", 4, Row.of(key, 3L));
      sink.add("a", 5, Row.of(COLUMNS, 3L, "back", 0));
      sink.add("a", 6, row(4));
      sink.delete("a", 7, Row.of(key, 4L));
      sink.flush();
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> sink.delete("a", 8, Row.of(Schema.parse("name string"), "n")))
          .hasMessageContaining("lacks the key");
      sink.delete("a", 8, Row.of(key, 99L));
      assertThat(sink.resumeAt("a")).hasValue(9);
    }
    assertThat(lines(table)).containsExactly("1,new,0", "3,back,0");
  }

  @Test
  void latestByOrdersEventsAcrossPartitionsAndBatches() {
    table.write().set(Map.of("delta.constraints.named", "name IS NOT NULL"));
    List<Long> refused = new CopyOnWriteArrayList<>();
    try (Sink sink =
        patient(table)
            .upsertBy("id")
            .latestBy("seq")
            .onBadRow((partition, offset, row, why) -> refused.add(offset))
            .open()) {
      sink.add("a", 0, Row.of(COLUMNS, 1L, "five", 5));
      sink.add("b", 0, Row.of(COLUMNS, 1L, "four", 4));
      sink.add("b", 1, row(2));
      sink.flush();
      sink.add("b", 2, Row.of(COLUMNS, 1L, "three", 3));
      sink.add("b", 3, Row.of(COLUMNS, 1L, "none", null));
      sink.add("b", 4, Row.of(COLUMNS, 7L, null, 1));
      sink.delete("b", 5, Row.of(COLUMNS, 2L, null, 1));
    }
    assertThat(lines(table)).containsExactly("1,five,5");
    assertThat(refused).containsExactly(3L, 4L);
  }

  @Test
  void recordsGetDefaultsAndGeneratedPartitions(@TempDir Path elsewhere) {
    record Click(long userId, Instant at) {}
    for (boolean upserts : List.of(false, true)) {
      try (Table clicks =
          Table.create(
              elsewhere.resolve("t" + upserts).toString(),
              define("user_id long, at timestamp, via string")
                  .partitionedBy("day(at)")
                  .withProperty("delta.feature.allowColumnDefaults", "supported"))) {
        clicks.write().execute("ALTER TABLE t ALTER COLUMN via SET DEFAULT 'web'");
        try (Sink sink = (upserts ? patient(clicks).upsertBy("user_id") : patient(clicks)).open()) {
          sink.add("a", 0, Records.row(new Click(1, Instant.EPOCH)));
          sink.flush();
          sink.add(
              "a", 1, Records.row(new Click(upserts ? 1 : 2, Instant.EPOCH.plusSeconds(86_400))));
        }
        assertThat(lines(clicks))
            .hasSize(upserts ? 1 : 2)
            .last()
            .asString()
            .endsWith(",1970-01-02T00:00:00Z,web,1970-01-02");
      }
    }
  }

  @Test
  void misuseIsRefused() {
    assertFails(ErrorCode.INVALID_INPUT, () -> table.sink("a/b"));
    assertFails(ErrorCode.INVALID_INPUT, () -> patient(table).upsertBy("nope").open());
    assertFails(ErrorCode.INVALID_INPUT, () -> patient(table).latestBy("seq").open());
    Sink sink = patient(table).open();
    assertFails(ErrorCode.INVALID_INPUT, () -> sink.add("a", -1, row(0)));
    assertFails(ErrorCode.INVALID_INPUT, () -> sink.delete("a", 0, row(0)));
    CompletionStage<Void> waitsForItself = sink.add("a", 0, row(0)).thenRun(sink::close);
    sink.close();
    assertThatThrownBy(waitsForItself.toCompletableFuture()::join)
        .hasMessageContaining("must not wait");
    assertThatThrownBy(() -> sink.add("a", 1, row(1))).hasMessageContaining("is closed");
  }
}
