package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.ENABLED;
import static dev.tidelog.fixture.RawLog.LEGACY;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.at;
import static dev.tidelog.fixture.RawLog.enabledAt;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import dev.tidelog.history.TimestampSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeTravelTest {
  @TempDir Path folder;
  private RawLog log;

  @BeforeEach
  void prepare() {
    log = new RawLog(folder);
  }

  private static long before(Table table, long millis) {
    return table.resolve(at(millis), TimeBound.AT_OR_BEFORE).version();
  }

  private static long after(Table table, long millis) {
    return table.resolve(at(millis), TimeBound.AT_OR_AFTER).version();
  }

  private static List<Commit> history(Table table) {
    try (Stream<Commit> commits = table.history()) {
      return commits.toList();
    }
  }

  private void enabledAtVersionThree(long... mtimes) throws IOException {
    log.commit(0, info(), LEGACY, metadata("")).commit(1, info(), add("1")).commit(2, add("2"));
    log.commit(3, info(9000), STAMPED, metadata(enabledAt(3, 9000)))
        .commit(4, info(10_000), add("4"));
    for (int version = 0; version < mtimes.length; version++) {
      log.touch(version, mtimes[version]);
    }
  }

  @Test
  void everyTimeResolvesAsALinearSearchWouldWhateverTheMtimes() throws IOException {
    Random random = new Random(7);
    long[] times = new long[150];
    for (int version = 1; version < times.length; version++) {
      times[version] = times[version - 1] + 1 + random.nextInt(3);
    }
    log.born(times);
    for (int version = 0; version < times.length; version++) {
      log.touch(version, random.nextInt());
    }
    try (Table table = log.open()) {
      for (long time = 0; time <= times[times.length - 1]; time++) {
        long asked = time;
        assertThat(before(table, time))
            .isEqualTo(LongStream.of(times).filter(own -> own <= asked).count() - 1);
        assertThat(after(table, time))
            .isEqualTo(LongStream.of(times).filter(own -> own < asked).count());
      }
      assertThat(history(table))
          .extracting(Commit::version)
          .containsExactlyElementsOf(LongStream.range(0, 150).map(i -> 149 - i).boxed().toList());
    }
  }

  @Test
  void aTimeOutOfRangeIsRefusedWithTheRange() throws IOException {
    try (Table table = log.born(0, 86_400_000).open()) {
      assertFails(ErrorCode.TIME_BEFORE_EARLIEST, () -> before(table, -1))
          .hasMessageContaining("2025-06-01T00:00:00Z")
          .hasMessageContaining("2025-06-02");
      assertFails(ErrorCode.TIME_AFTER_LATEST, () -> before(table, 86_400_001))
          .hasMessageContaining("2025-06-02T00:00:00Z");
      assertFails(ErrorCode.TIME_AFTER_LATEST, () -> after(table, 86_400_001));
      assertFails(ErrorCode.TIME_BEFORE_EARLIEST, () -> table.asOf(Instant.MIN));
      assertThat(table.asOf(Instant.MAX, TimeBound.AT_OR_BEFORE_OR_LATEST).version()).isEqualTo(1);
      assertThat(after(table, -5)).isZero();
    }
  }

  @Test
  void microsecondsRoundDownBeforeAndUpAfter() throws IOException {
    try (Table table = log.born(0, 1, 2).open()) {
      assertThat(table.resolve(at(1).plusNanos(999_000), TimeBound.AT_OR_BEFORE).version())
          .isEqualTo(1);
      assertThat(table.resolve(at(1).plusNanos(1_000), TimeBound.AT_OR_AFTER).version())
          .isEqualTo(2);
    }
  }

  @Test
  void aTimeBeforeEnablementGivesOnlyAVersionBeforeIt() throws IOException {
    enabledAtVersionThree(1000, 2000, 3000, 4000, 5000);
    try (Table table = log.open()) {
      assertThat(
              List.of(
                  before(table, 4500),
                  before(table, 8999),
                  before(table, 9000),
                  after(table, 4500)))
          .containsExactly(2L, 2L, 3L, 3L);
      assertThat(table.timeOf(2).timestampSource()).isEqualTo(TimestampSource.FILE_TIME);
    }
  }

  @Test
  void mtimesThatGoBackwardsAreRaised() throws IOException {
    enabledAtVersionThree(2000, 1000, 2000);
    try (Table table = log.open()) {
      assertThat(history(table))
          .extracting(Commit::timestamp)
          .containsExactly(at(10_000), at(9000), at(2002), at(2001), at(2000));
    }
  }

  @Test
  void aCopyWithFreshMtimesKeepsTheStampedVersionsAndSaysWhatItLost() throws IOException {
    enabledAtVersionThree(99_000, 99_000, 99_000);
    try (Table table = log.open()) {
      assertThat(before(table, 9500)).isEqualTo(3);
      assertFails(ErrorCode.TIME_BEFORE_EARLIEST, () -> before(table, 2000))
          .hasMessageContaining("(version 3)");
    }
  }

  @Test
  void turningTheFeatureOffBringsBackFileTimes() throws IOException {
    log.born(0, 1000)
        .commit(2, info(), metadata(""))
        .touch(0, 50_000)
        .touch(1, 60_000)
        .touch(2, 70_000);
    try (Table table = log.open()) {
      assertThat(history(table))
          .extracting(Commit::timestampSource)
          .containsOnly(TimestampSource.FILE_TIME);
      assertThat(before(table, 65_000)).isEqualTo(1);
      log.commit(3, info(80_000), metadata(enabledAt(3, 80_000)));
      assertThat(List.of(before(table, 79_999), before(table, 80_000))).containsExactly(2L, 3L);
    }
  }

  @Test
  void oneEnablementPropertyAloneStopsOnlyQuestionsOfTime() throws IOException {
    log.commit(
        0,
        info(0),
        STAMPED,
        metadata(ENABLED + ",'delta.inCommitTimestampEnablementVersion':'0'"),
        add("a"));
    try (Table table = log.open()) {
      assertFails(ErrorCode.CORRUPT_LOG, () -> before(table, 0))
          .hasMessageContaining("EnablementTimestamp");
      assertThat(table.latest().size().numFiles()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 40})
  void aClonesInheritedEnablementGivesWayToItsCommits(int inherited) throws IOException {
    log.born(0, 1000, 2000).commit(0, info(0), STAMPED, metadata(enabledAt(inherited, -50_000)));
    try (Table table = log.open()) {
      assertThat(table.resolve(at(500), TimeBound.AT_OR_BEFORE))
          .isEqualTo(new CommitTime(0, at(0), TimestampSource.IN_COMMIT));
    }
  }

  @Test
  void aMissingTimestampIsAnErrorAndAMisplacedOneIsFound() throws IOException {
    log.born(0, 1000, 2000).commit(1, add("1"));
    try (Table table = log.open()) {
      assertFails(ErrorCode.CORRUPT_LOG, () -> before(table, 1500))
          .hasMessageContaining("00000000000000000001.json");
      log.commit(1, add("1"), info(1000));
      assertThat(before(table, 1500)).isEqualTo(1);
    }
  }

  @Test
  void historyReadsParametersOfAnyTypeAndGoesByTheInCommitTimestamp() throws IOException {
    log.born(0)
        .commit(
            1,
            "{'commitInfo':{'timestamp':5,'inCommitTimestamp':"
                + at(7).toEpochMilli()
                + ",'operationParameters':{'n':1,'o':{'a':[true]},'none':null}}}");
    try (Table table = log.open()) {
      assertThat(history(table).get(0))
          .isEqualTo(
              new Commit(
                  1,
                  at(7),
                  TimestampSource.IN_COMMIT,
                  "",
                  Map.of("n", "1", "o", "{\"a\":[true]}"),
                  Map.of()));
    }
  }

  @Test
  void versionsBeforeTheOldestCheckpointCannotBeTravelledTo() throws IOException {
    try (Table table = log.bornWith(6).open()) {
      table.checkpoint();
      log.commit(6, info(6000), add("6"));
      assertThat(before(table, 4000)).isEqualTo(4);
      log.dropBefore(3);
      assertThat(table.earliestVersion()).isEqualTo(5);
      assertFails(ErrorCode.TIME_BEFORE_EARLIEST, () -> before(table, 4000));
      assertFails(ErrorCode.TIME_BEFORE_EARLIEST, () -> after(table, 3500));
      assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> table.atVersion(4))
          .hasMessageContaining("5 to 6");
      assertThat(List.of(before(table, 5000), after(table, 4500))).containsExactly(5L, 5L);
    }
  }

  @Test
  void aTimeInAGapIsRefusedAndTheTimesAroundItResolve() throws IOException {
    try (Table table = log.bornWith(10).open()) {
      table.checkpoint();
    }
    Files.delete(log.commitFile(4));
    try (Table table = log.open()) {
      assertThat(List.of(before(table, 2500), before(table, 3000), before(table, 9000)))
          .containsExactly(2L, 3L, 9L);
      assertFails(ErrorCode.CORRUPT_LOG, () -> before(table, 4500))
          .hasMessageContaining("00000000000000000004.json");
    }
  }

  @Test
  void timesBeforeATornCommitStillResolve() throws IOException {
    try (Table table = log.bornWith(6).commit(4, "{'commitInfo':{").open()) {
      assertThat(table.asOf(at(2500)).time().timestamp()).isEqualTo(at(2000));
      assertFails(
          ErrorCode.CORRUPT_LOG, () -> table.asOf(at(9000), TimeBound.AT_OR_BEFORE_OR_LATEST));
    }
  }

  @Test
  void aNewHandleDoesNotTakeTheStartOfAGapForTheEnd() throws IOException {
    try (Table table = log.bornWith(3).open()) {
      table.checkpoint();
    }
    try (Table table = log.commit(4, info(4000), add("4")).open()) {
      assertThat(before(table, 1500)).isEqualTo(1);
      assertFails(
          ErrorCode.CORRUPT_LOG, () -> table.asOf(at(9000), TimeBound.AT_OR_BEFORE_OR_LATEST));
    }
  }

  @Test
  void aWarmLookupBisectsWithoutAListing() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = log.bornWith(1024).open(TableOptions.defaults().withStores(spy))) {
      assertThat(table.latest().version()).isEqualTo(1023);
      spy.takeCalls();
      assertThat(before(table, 777_500)).isEqualTo(777);
      assertThat(spy.takeCalls()).doesNotContain("list").hasSizeLessThanOrEqualTo(14);
    }
  }

  @Test
  void aHandleAndItsSnapshotsNoticeATableThatWasMadeAgain() throws IOException {
    try (Table table = log.bornWith(2).open()) {
      Snapshot old = table.latest();
      log.dropBefore(9)
          .commit(0, info(7), STAMPED, metadata("table-2", ENABLED))
          .commit(1, info(8), add("new"));
      assertFails(ErrorCode.TABLE_REPLACED, () -> before(table, 7));
      assertFails(ErrorCode.TABLE_REPLACED, table::latest);
      assertFails(ErrorCode.TABLE_REPLACED, () -> table.atVersion(0));
      assertFails(ErrorCode.TABLE_REPLACED, old::size);
    }
  }

  @Test
  void aReaderChoosesHowStaleASnapshotMayBeAndLearnsHowFarBehindItIs() throws IOException {
    ManualClock clock = new ManualClock(at(0));
    try (Table table = log.bornWith(2).open(TableOptions.defaults().withClock(clock))) {
      Snapshot first = table.latest();
      log.commit(2, info(4000), add("2"));
      clock.set(at(9_000));
      assertThat(table.latestWithin(Duration.ofSeconds(10)).version()).isEqualTo(1);
      assertThat(table.latestWithin(Duration.ofSeconds(5)).version()).isEqualTo(2);
      assertThat(first.lag()).isEqualTo(new Snapshot.Lag(1, Duration.ofSeconds(3)));
    }
  }

  @Test
  void historyPassesOverAStrayCommitWithoutATimestamp() throws IOException {
    log.bornWith(5);
    try (Table table = log.open()) {
      table.checkpoint();
    }
    log.dropBefore(4).commit(1, info(), add("stray"));
    try (Table table = log.open();
        Stream<Commit> history = table.history()) {
      assertThat(history.map(Commit::version)).containsExactly(4L);
    }
  }

  @Test
  void guessingInALongBurstyLogFindsWhatAPlainSearchDoes() throws IOException {
    Random random = new Random(3);
    long[] times = new long[3000];
    for (int version = 1; version < times.length; version++) {
      times[version] =
          times[version - 1] + 1 + random.nextInt(random.nextInt(40) == 0 ? 5_000_000 : 20);
    }
    log.born(times);
    try (Table table = log.open()) {
      for (int version = 1; version < times.length; version++) {
        assertThat(table.resolve(at(times[version]), TimeBound.AT_OR_BEFORE).version())
            .isEqualTo(version);
        assertThat(table.resolve(at(times[version] - 1), TimeBound.AT_OR_BEFORE).version())
            .isEqualTo(version - 1);
      }
    }
  }

  @Test
  void aHandleThatHasSearchedOftenReadsAtMostEightCommitsHoweverUnevenTheTimes()
      throws IOException {
    long[] times = new long[4000];
    for (int version = 1; version < times.length; version++) {
      times[version] = times[version - 1] + (version % 97 == 0 ? 5_000_000 : 2);
    }
    log.born(times);
    StoreSpy spy = new StoreSpy();
    try (Table table = log.open(TableOptions.defaults().withStores(spy))) {
      for (int version = 0; version < 1200; version++) {
        assertThat(before(table, times[version])).isEqualTo(version);
      }
      for (int version = times.length - 2; version >= 1200; version -= 41) {
        spy.takeCalls();
        assertThat(before(table, times[version] + 1)).isEqualTo(version);
        // One more read finds that no commit follows the head.
        assertThat(spy.takeCalls()).filteredOn("read"::equals).hasSizeLessThanOrEqualTo(8 + 1);
      }
    }
  }

  @Test
  void aSearchStartsBetweenTheTimesThatTheHandleKnowsThoughTheLogHasGrown() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = log.bornWith(1000).open(TableOptions.defaults().withStores(spy))) {
      assertThat(before(table, 333_500)).isEqualTo(333);
      for (int version = 1000; version < 1040; version++) {
        log.commit(version, info(version * 1000L));
      }
      assertThat(table.latest().version()).isEqualTo(1039);
      spy.takeCalls();

      assertThat(before(table, 333_999)).isEqualTo(333);

      // The commit after the head, and the head itself.
      assertThat(spy.takeCalls()).filteredOn("read"::equals).hasSize(2);
    }
  }

  @Test
  void aWarmHandleAnswersInAnyOrderAndForgetsWhatACleanupTook() throws IOException {
    Random random = new Random(4);
    try (Table table = log.bornWith(151).open()) {
      table.checkpoint();
      for (int version = 151; version < 300; version++) {
        log.commit(version, info(version * 1000L));
      }
      for (int earliest : new int[] {0, 150}) {
        log.dropBefore(earliest);
        for (int i = 0; i < 300; i++) {
          long millis = random.nextLong(299_000);
          if (millis < earliest * 1000L) {
            assertFails(ErrorCode.TIME_BEFORE_EARLIEST, () -> before(table, millis));
          } else {
            assertThat(before(table, millis)).isEqualTo(millis / 1000);
            assertThat(after(table, millis)).isEqualTo((millis + 999) / 1000);
          }
        }
      }
    }
  }

  @Test
  void aStampOutOfOrderThatAHandleHasReadDoesNotMisleadItsSearchesElsewhere() throws IOException {
    log.bornWith(1001).commit(100, info(900_000_000));
    try (Table table = log.open()) {
      assertThat(table.timeOf(100).timestamp()).isEqualTo(RawLog.T0.plusMillis(900_000_000));

      assertThat(before(table, 500_500)).isEqualTo(500);
    }
  }
}
