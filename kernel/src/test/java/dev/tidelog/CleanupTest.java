package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.ENABLED;
import static dev.tidelog.fixture.RawLog.LEGACY;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.T0;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.at;
import static dev.tidelog.fixture.RawLog.enabledAt;
import static dev.tidelog.fixture.RawLog.file;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static dev.tidelog.fixture.TableFolder.ANCIENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.TableFolder;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.cleanup.AutomaticCleanup;
import dev.tidelog.internal.log.LogState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The table has a commit at noon of each of 18 days, and checkpoints at versions 5, 10 and 15. */
class CleanupTest {
  private static final long DAY = Duration.ofDays(1).toMillis();

  @TempDir Path dir;
  private RawLog log;
  private TableFolder folder;
  private final ManualClock clock = new ManualClock(T0);
  private final StoreSpy spy = new StoreSpy();

  @BeforeEach
  void writeTable() throws IOException {
    log =
        new RawLog(dir)
            .commit(
                0, info(DAY / 2), STAMPED, metadata(ENABLED + ",'delta.checkpointInterval':'1'"));
    folder = new TableFolder(dir);
    for (int version = 1; version < 18; version++) {
      log.commit(version, info(version * DAY + DAY / 2), add(version + ".parquet"));
      if (version % 5 == 0) {
        try (Table table = log.open()) {
          table.checkpoint();
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"20,0", "35,0", "36,5", "40,5", "41,10", "400,15"})
  void keepsTheNewestCheckpointBeforeMidnightAndItsCommit(int day, long oldest) throws IOException {
    folder.setMtimes(() -> ANCIENT);
    assertThat(cleanupOn(day).earliestVersion()).isEqualTo(oldest);
    assertThat(folder.commits()).startsWith(oldest).hasSize((int) (18 - oldest));
    try (Table table = open(day)) {
      assertThat(table.asOf(at(oldest * DAY + DAY / 2)).size().numFiles()).isEqualTo(oldest);
    }
  }

  @Test
  void theOnlyCheckpointStaysWithEveryCommitAfterIt() throws IOException {
    Files.delete(log.checkpointFile(10));
    Files.delete(log.checkpointFile(15));
    cleanupOn(400);
    assertThat(folder.commits()).startsWith(5L).hasSize(13);
  }

  @Test
  void leansOnNoCheckpointThatIsDamagedOrIncomplete() throws IOException {
    Files.move(
        log.checkpointFile(15),
        log.logFile(LogNames.prefix(15) + ".checkpoint.0000000001.0000000002.parquet"));
    Files.writeString(log.checkpointFile(10), "PAR1 not a checkpoint");
    assertThat(cleanupOn(400).earliestVersion()).isEqualTo(5);
    assertThat(folder.commits()).startsWith(5L);
  }

  @Test
  void aPlanNamesExactlyWhatTheRunDeletesAndChangesNothing() throws IOException {
    String straddling =
        "_delta_log/" + LogNames.prefix(8) + "." + LogNames.prefix(12) + ".compacted.json";
    String companion = "_delta_log/." + LogNames.prefix(3) + ".json.crc";
    folder.put(
        ANCIENT,
        straddling,
        companion,
        "_delta_log/.tidelog-1.tmp",
        "_delta_log/_sidecars/old.parquet",
        "_delta_log/notes.txt");
    folder.put(at(41 * DAY), "_delta_log/.tidelog-2.tmp", "_delta_log/_sidecars/new.parquet");
    List<String> before = folder.files();
    try (Table table = open(41)) {
      DeletionReport plan = Maintenance.of(table).planCleanup();
      assertThat(folder.files()).isEqualTo(before);
      assertThat(Maintenance.of(table).cleanup()).isEqualTo(plan);
      assertThat(plan.deleted())
          .contains(
              straddling,
              companion,
              "_delta_log/.tidelog-1.tmp",
              "_delta_log/_sidecars/old.parquet");
      assertThat(folder.files())
          .isEqualTo(before.stream().filter(path -> !plan.deleted().contains(path)).toList())
          .contains(
              "_delta_log/.tidelog-2.tmp",
              "_delta_log/_sidecars/new.parquet",
              "_delta_log/notes.txt");
    }
  }

  @Test
  void stopsAtACommitThatTheStoreRefusesToDeleteAndReportsIt() throws IOException {
    spy.once(
        "delete",
        LogNames.commitPath(7),
        call -> {
          throw new IOException("denied");
        });
    DeletionReport report = cleanupOn(400);
    assertThat(report.failed())
        .extracting(DeletionReport.Failure::path)
        .containsExactly(LogNames.commitPath(7));
    assertThat(report.deleted()).doesNotContain(LogNames.commitPath(7));
    assertThat(report.earliestVersion()).isEqualTo(10);
    assertThat(folder.commits()).startsWith(7L).hasSize(11);
    assertThat(cleanupOn(400).earliestVersion()).isEqualTo(15);
  }

  @Test
  void keepsACommitWhoseChecksumFileStays() throws IOException {
    String checksum = LogNames.commitPath(7).replace(".json", ".crc");
    Files.writeString(log.commitFile(7).resolveSibling(Path.of(checksum).getFileName()), "{}");
    spy.once(
        "delete",
        checksum,
        call -> {
          throw new IOException("denied");
        });
    assertThat(cleanupOn(400).failed())
        .extracting(DeletionReport.Failure::path)
        .containsExactly(checksum);
    assertThat(folder.commits()).startsWith(7L);
  }

  @Test
  void aCommitStampedAYearAheadIsNotTakenForNow() throws IOException {
    log.commit(18, info(400 * DAY), add("18.parquet"));
    assertThat(cleanupOn(20).deleted()).isEmpty();
  }

  @Test
  void earlyVersionsWhoseMtimesACopyResetStillExpire() throws IOException {
    log.commit(0, info(), LEGACY, metadata(""));
    log.commit(18, info(18 * DAY), STAMPED, metadata(enabledAt(3, 3 * DAY + DAY / 2)));
    folder.setMtimes(() -> at(500 * DAY));
    assertThat(cleanupOn(41).earliestVersion()).isEqualTo(10);
  }

  private void protectBefore(long version) throws IOException {
    log.commit(
        18,
        info(18 * DAY),
        STAMPED.replace("['", "['checkpointProtection','"),
        metadata(ENABLED + ",'delta.requireCheckpointProtectionBeforeVersion':'" + version + "'"));
  }

  @Test
  void protectedCheckpointsStayUntilAllVersionsBeforeTheBoundaryGoAndThenGoLast()
      throws IOException {
    protectBefore(15);
    assertThat(cleanupOn(41).earliestVersion()).isEqualTo(10);
    assertThat(log.commitFile(9)).doesNotExist();
    assertThat(log.checkpointFile(5)).exists();

    List<String> order = new ArrayList<>();
    for (String path :
        List.of(LogNames.checkpointPath(5), LogNames.checkpointPath(10), LogNames.commitPath(14))) {
      spy.once(
          "delete",
          path,
          call -> {
            order.add(path);
            return call.run();
          });
    }
    assertThat(cleanupOn(46).earliestVersion()).isEqualTo(15);
    assertThat(order)
        .containsExactly(
            LogNames.commitPath(14), LogNames.checkpointPath(5), LogNames.checkpointPath(10));
  }

  @Test
  void versionsWithADroppedFeatureThatIsUnknownGoOnlyAllAtOnce() throws IOException {
    log.commit(7, info(7 * DAY + DAY / 2), STAMPED.replace("['", "['fromThePast','"));
    protectBefore(15);
    assertThat(cleanupOn(41).deleted()).isEmpty();
    assertThat(cleanupOn(46).earliestVersion()).isEqualTo(15);
  }

  @Test
  void refusesAFeatureThatItCannotHonour() throws IOException {
    String feature = "fromTheFuture";
    log.commit(18, info(18 * DAY), STAMPED.replace("['", "['" + feature + "','"));
    assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> cleanupOn(400)).hasMessageContaining(feature);
    assertThat(folder.commits()).hasSize(19);
  }

  @ParameterizedTest
  @ValueSource(strings = {"interval 1 month", "-3 days", "soon"})
  void anInvalidIntervalStopsTheDeletingAndNeverBecomesTheDefault(String interval)
      throws IOException {
    log.commit(
        18, info(18 * DAY), metadata(ENABLED + ",'delta.logRetentionDuration':'" + interval + "'"));
    assertFails(ErrorCode.INVALID_INPUT, () -> cleanupOn(400)).hasMessageContaining(interval);
    assertThat(folder.commits()).hasSize(19);
  }

  @Test
  void runsByItselfAfterACheckpoint() throws IOException {
    try (Table table = open(41)) {
      table.appendFiles(List.of(file("new.parquet", "a")));
    }
    assertThat(folder.commits()).startsWith(10L);
    try (Table table = open(46)) {
      table.checkpoint();
    }
    assertThat(folder.commits()).startsWith(15L);
  }

  @Test
  void doesNotRunByItselfWhereTheTableSaysSo() throws IOException {
    try (Table table = open(400)) {
      table.write().set(Map.of("delta.enableExpiredLogCleanup", "false"));
      table.checkpoint();
    }
    assertThat(folder.commits()).startsWith(0L);
  }

  @Test
  void aWriterWhoseClockIsFarAheadOfTheStoreDoesNotWipeTheLog() throws IOException {
    try (Table table = open(400)) {
      Files.setLastModifiedTime(
          Files.copy(log.checkpointFile(15), log.checkpointFile(17)), FileTime.from(at(20 * DAY)));
      new AutomaticCleanup().accept(table.context(), table.context().log().latest());
    }
    assertThat(folder.commits()).startsWith(0L);
  }

  @Test
  void findsOutInAFewRequestsThatNothingHasExpiredAndThenAsksNoMoreThatDay() {
    cleanupOn(41);
    try (Table table = open(41)) {
      LogState head = table.context().log().latest();
      AutomaticCleanup cleanup = new AutomaticCleanup();
      spy.takeCalls();
      cleanup.accept(table.context(), head);
      assertThat(spy.takeCalls()).containsExactly("stat", "list", "read", "list", "read");
      cleanup.accept(table.context(), head);
      assertThat(spy.takeCalls()).isEmpty();
    }
  }

  private DeletionReport cleanupOn(int day) {
    try (Table table = open(day)) {
      return Maintenance.of(table).cleanup();
    }
  }

  private Table open(int day) {
    clock.set(at(day * DAY + DAY / 2));
    return log.open(TableOptions.defaults().withClock(clock).withStores(spy));
  }
}
