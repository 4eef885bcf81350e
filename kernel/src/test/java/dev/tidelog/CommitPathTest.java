package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.ENABLED;
import static dev.tidelog.fixture.RawLog.LEGACY;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.at;
import static dev.tidelog.fixture.RawLog.enabledAt;
import static dev.tidelog.fixture.RawLog.file;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TableListener;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitPathTest {
  @TempDir Path folder;
  private final ManualClock clock = new ManualClock(at(0));
  private final StoreSpy spy = new StoreSpy();
  private final TableOptions options = TableOptions.defaults().withClock(clock).withStores(spy);
  private RawLog log;

  @BeforeEach
  void prepare() {
    log = new RawLog(folder);
  }

  private static Commit append(Table table, String path) {
    return table.appendFiles(List.of(file(path, "a")));
  }

  private static Commit enable(Table table) {
    return table
        .context()
        .committer()
        .commit(
            state ->
                Optional.of(
                    Change.of(
                        "SET",
                        List.of(
                            state
                                .metadata()
                                .withProperty(TableProperties.IN_COMMIT_TIMESTAMPS, "true")))))
        .commit()
        .orElseThrow();
  }

  private void beforePublishing(long version, String... winner) {
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(version),
        call -> {
          log.commit(version, winner);
          return call.run();
        });
  }

  private void checkpointAndClean(int versions) throws IOException {
    try (Table other = log.bornWith(versions).open()) {
      log.dropBefore(other.checkpoint());
    }
  }

  @Test
  void timestampsRiseWhenTheClockDoesNot() throws IOException {
    try (Table table = log.born(0).open(options)) {
      List<Instant> stamps = new ArrayList<>();
      for (long now : new long[] {0, -86_400_000, 500}) {
        clock.set(at(now));
        stamps.add(append(table, "f" + now).timestamp());
      }
      assertThat(stamps).containsExactly(at(1), at(2), at(500));
    }
  }

  @Test
  void commitInfoComesFirstWithTheHashOfThePreviousCommit() throws IOException {
    try (Table table = log.born(0).open(options)) {
      append(table, "a");
      append(table, "b");
    }
    for (int version = 1; version <= 2; version++) {
      assertThat(log.line(version, 0))
          .startsWith("{\"commitInfo\":{\"inCommitTimestamp\":" + at(version).toEpochMilli())
          .contains(
              "\"previousCommitSha256\":\""
                  + Sha256.of(Files.readAllBytes(log.commitFile(version - 1))));
    }
  }

  @Test
  void aWarmCommitIsOneWriteBetweenTwoSmallReads() throws IOException {
    try (Table table = log.born(0).open(options)) {
      append(table, "a");
      spy.takeCalls();
      append(table, "b");
      assertThat(spy.takeCalls()).containsExactly("read", "createIfAbsent", "read");
    }
  }

  @Test
  void aLoserIsStampedAgainAfterTheWinnerAndTheListenerHearsOfIt() throws IOException {
    List<String> events = new CopyOnWriteArrayList<>();
    TableListener listener =
        new TableListener() {
          @Override
          public void retrying(long lostVersion, int attempt) {
            events.add("lost " + lostVersion);
          }

          @Override
          public void clockBehind(Duration gap) {
            events.add("behind " + gap.toDays());
          }

          @Override
          public void committed(Commit commit, int attempts, int callers) {
            events.add("won " + commit.version() + " in " + attempts);
            throw new IllegalStateException("a listener's own fault");
          }
        };
    long year = Duration.ofDays(365).toMillis();
    try (Table table = log.born(0).open(options.withListener(listener))) {
      beforePublishing(1, info(year), add("winner"));
      assertThat(append(table, "a").timestamp()).isEqualTo(at(year + 1));
    }
    assertThat(events).containsExactly("lost 1", "behind 365", "won 2 in 2");
  }

  @Test
  void enablingLaterDescribesTheAttemptThatWonAndKeepsEveryFeature() throws IOException {
    log.commit(0, info(), LEGACY, metadata("")).touch(0, 70_000);
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(1),
        call -> {
          log.commit(1, info(), add("winner")).touch(1, 50_000);
          return call.run();
        });
    try (Table table = log.open(options)) {
      assertThat(enable(table).timestamp()).isEqualTo(at(70_002));
      assertThat(table.latest().properties())
          .containsEntry(TableProperties.ENABLEMENT_VERSION, "2")
          .containsEntry(
              TableProperties.ENABLEMENT_TIMESTAMP, Long.toString(at(70_002).toEpochMilli()));
      assertThat(table.latest().features())
          .containsExactly("appendOnly", "inCommitTimestamp", "invariants");
    }
  }

  @Test
  void aWriterThatLosesToTheEnablingCommitDoesNotLandUnstamped() throws IOException {
    try (Table table = log.commit(0, info(), LEGACY, metadata("")).open(options)) {
      beforePublishing(1, info(9000), STAMPED, metadata(enabledAt(1, 9000)));
      assertFails(ErrorCode.CONFLICT, () -> append(table, "a")).hasMessageContaining("version 1");
      assertThat(log.commitFile(2)).doesNotExist();
      assertThat(append(table, "a").timestamp()).isEqualTo(at(9001));
    }
  }

  @Test
  void aLostReplyIsOneSuccessfulCommit() throws IOException {
    try (Table table = log.born(0).open(options)) {
      spy.once(
          "createIfAbsent",
          LogNames.commitPath(1),
          call -> {
            call.run();
            throw new IOException("connection reset");
          });
      spy.once("createIfAbsent", LogNames.commitPath(2), call -> !(Boolean) call.run());
      assertThat(
              List.of(
                  append(table, "a").version(),
                  append(table, "b").version(),
                  table.latest().version()))
          .containsExactly(1L, 2L, 2L);
    }
  }

  @Test
  void aFailedWriteIsNotAnUnknownOutcome() throws IOException {
    try (Table table = log.born(0).open(options)) {
      spy.once(
          "createIfAbsent",
          LogNames.commitPath(1),
          call -> {
            throw new IOException("No space left on device");
          });
      assertFails(ErrorCode.STORAGE_FAILURE, () -> append(table, "a"))
          .hasMessageContaining("No space left");
      assertThat(append(table, "a").version()).isEqualTo(1);
    }
  }

  @Test
  void aWriterThatSleptThroughACleanupTakesBackItsFileAndCommitsAtTheEnd() throws IOException {
    try (Table table = log.bornWith(2).open(options)) {
      assertThat(table.latest().version()).isEqualTo(1);
      checkpointAndClean(10);
      assertThat(append(table, "a").version()).isEqualTo(10);
      assertThat(log.commitFile(2)).doesNotExist();
    }
  }

  @Test
  void aCommitThatWasCleanedUpBeforeItWasConfirmedHasAnUnknownOutcome() throws IOException {
    try (Table table = log.bornWith(2).open(options)) {
      spy.once(
          "createIfAbsent",
          LogNames.commitPath(2),
          call -> {
            Object created = call.run();
            checkpointAndClean(10);
            return created;
          });
      assertFails(ErrorCode.OUTCOME_UNKNOWN, () -> append(table, "a"))
          .hasMessageContaining("Version 2");
      assertThat(table.latest().version()).isEqualTo(9);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5})
  void aWarmWriterNeverCommitsToATableThatWasMadeAgain(int newVersions) throws IOException {
    try (Table table = log.bornWith(3).open(options)) {
      assertThat(table.latest().version()).isEqualTo(2);
      log.dropBefore(9)
          .born(LongStream.range(7, 7 + newVersions).toArray())
          .commit(0, info(7), STAMPED, metadata("table-2", ENABLED));
      assertFails(ErrorCode.TABLE_REPLACED, () -> append(table, "a"));
    }
    try (Table table = log.open()) {
      assertThat(table.latest().version()).isEqualTo(newVersions - 1);
    }
  }

  @Test
  void aPreviousCommitThatWasFixedByHandDoesNotUndoTheNext() throws IOException {
    try (Table table = log.bornWith(2).open(options)) {
      assertThat(table.latest().version()).isEqualTo(1);
      log.commit(1, info(1000), add("fixed"));
      assertThat(append(table, "a").version()).isEqualTo(2);
    }
  }

  @Test
  void attemptsAreBounded() throws IOException {
    try (Table table = log.born(0).open(options.withMaxCommitAttempts(2))) {
      beforePublishing(1, info(1), add("x"));
      beforePublishing(2, info(2), add("y"));
      assertFails(ErrorCode.CONFLICT, () -> append(table, "a"))
          .hasMessageContaining("version 2")
          .hasMessageContaining("2 attempts");
    }
  }

  @Test
  void checkpointsFollowTheIntervalAndTheirFailureSparesTheCommit() throws IOException {
    log.commit(0, info(0), STAMPED, metadata(ENABLED + ",'delta.checkpointInterval':'3'"));
    spy.once(
        "createIfAbsent",
        LogNames.checkpointPath(3),
        call -> {
          throw new IOException("quota");
        });
    try (Table table = log.open(options)) {
      for (int version = 1; version <= 7; version++) {
        assertThat(append(table, "f" + version).version()).isEqualTo(version);
      }
    }
    assertThat(
            LongStream.rangeClosed(0, 7)
                .filter(version -> Files.exists(log.checkpointFile(version))))
        .containsExactly(6L);
    assertThat(Files.readString(log.logFile("_last_checkpoint")))
        .startsWith("{\"version\":6,\"size\":8,");
  }

  @Test
  void rowIdsAreAssignedAboveTheWinners() throws IOException {
    log.commit(
        0,
        info(0),
        STAMPED.replace("['in", "['rowTracking','domainMetadata','in"),
        metadata(ENABLED));
    try (Table table = log.open(options);
        Table other = log.open()) {
      assertThat(table.latest().version()).isZero();
      append(other, "a");
      append(table, "b");
      assertThat(log.line(2, 1)).contains("\"baseRowId\":10,\"defaultRowCommitVersion\":2");
      assertThat(table.latest().domain("delta.rowTracking"))
          .contains("{\"rowIdHighWaterMark\":19}");
    }
  }

  @Test
  void anUnknownWriterFeatureRefusesTheCommitByName() throws IOException {
    try (Table table =
        log.commit(0, info(0), STAMPED.replace("['in", "['fromTheFuture','in"), metadata(ENABLED))
            .open(options)) {
      assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> append(table, "a"))
          .hasMessageContaining("fromTheFuture");
    }
  }

  @Test
  void inspectingAFileGivesItsSizeAndChecksum() throws IOException {
    Files.writeString(folder.resolve("a b%.parquet"), "abc");
    try (Table table = log.born(0).open(options)) {
      Transaction transaction = table.transaction();
      assertThat(transaction.add(transaction.inspect("a b%.parquet", Map.of("part", ""))).commit())
          .isPresent();
      assertThat(log.line(1, 1))
          .contains(
              "\"path\":\"a%20b%25.parquet\",\"partitionValues\":{\"part\":null},\"size\":3",
              "1:sha256:ba7816bf8f01cfea");
    }
  }

  @Test
  void aTransactionRefusesABlankApplicationAndBrokenStatistics() throws IOException {
    try (Table table = new RawLog(folder).bornWith(1).open()) {
      assertFails(ErrorCode.INVALID_INPUT, () -> table.transaction().application(" ", 1))
          .hasMessageContaining("blank");
      assertFails(
              ErrorCode.INVALID_INPUT, () -> RawLog.file("a", "x").withStatistics("{numRecords"))
          .hasMessageContaining("statistics of a");
    }
  }
}
