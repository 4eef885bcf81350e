package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.ENABLED;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.at;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static dev.tidelog.fixture.RawLog.remove;
import static dev.tidelog.fixture.TableFolder.ANCIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each of versions 1 to 4 replaced the only file long ago, and has a checkpoint. */
class PinTest {
  private static final String PROPERTIES = ENABLED + ",'delta.enableExpiredLogCleanup':'false'";
  private static final long NOW = Duration.ofDays(100).toMillis();

  @TempDir Path dir;
  private RawLog log;
  private TableFolder folder;
  private final StoreSpy spy = new StoreSpy();

  /** The spied handle, and that of another process. */
  private Table table;

  private Table other;

  @BeforeEach
  void writeTable() throws IOException {
    log = new RawLog(dir).commit(0, info(0), STAMPED, metadata(PROPERTIES));
    folder = new TableFolder(dir);
    TableOptions options = TableOptions.defaults().withClock(new ManualClock(at(NOW)));
    table = log.open(options.withStores(spy));
    other = log.open(options);
    for (int version = 1; version <= 4; version++) {
      log.commit(version, info(version), add("f" + version), remove("f" + (version - 1)));
      folder.put(ANCIENT, "f" + version);
      other.checkpoint();
    }
  }

  @AfterEach
  void close() {
    table.close();
    other.close();
  }

  @Test
  void aPinKeepsItsFilesAndTheLogAfterItUntilUnpin() {
    Maintenance maintenance = Maintenance.of(table);
    assertThat(maintenance.pin("audit", table.atVersion(2))).isEqualTo(5);
    assertThat(maintenance.pin("audit", table.atVersion(2))).isEqualTo(5);
    assertThat(maintenance.vacuum().deleted()).containsExactly("f1", "f3");
    assertThat(maintenance.cleanup().earliestVersion()).isEqualTo(2);
    assertThat(maintenance.atPin("audit").version()).isEqualTo(2);
    maintenance.unpin("audit");
    assertThat(maintenance.pins()).isEmpty();
    assertThat(maintenance.vacuum().deleted()).containsExactly("f2");
    assertThat(maintenance.cleanup().earliestVersion()).isEqualTo(4);
  }

  @Test
  void refusesABadNameATakenNameAnUnknownNameAndAVacuumedVersion() throws IOException {
    Maintenance maintenance = Maintenance.of(table);
    maintenance.pin("audit", table.latest());
    maintenance.vacuum();
    assertFails(ErrorCode.INVALID_INPUT, () -> maintenance.pin("a b", table.latest()));
    assertFails(ErrorCode.INVALID_INPUT, () -> maintenance.pin("audit", table.latest()))
        .hasMessageContaining("version 4");
    assertFails(ErrorCode.INVALID_INPUT, () -> maintenance.unpin("audti"))
        .hasMessageContaining("audit");
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> maintenance.pin("late", table.atVersion(2)))
        .hasMessageContaining("f2");
    assertThat(folder.commits()).endsWith(6L);
    assertThat(folder.files()).noneMatch(path -> path.startsWith("_tidelog"));
  }

  @Test
  void aPinThatAnotherEngineDroppedStopsTheDeletingUntilItIsGivenUp() throws IOException {
    Maintenance maintenance = Maintenance.of(table);
    maintenance.pin("audit", table.atVersion(2));
    log.commit(6, info(NOW + 10), metadata(PROPERTIES));
    assertFails(ErrorCode.UNSAFE_OPERATION, maintenance::cleanup)
        .hasMessageContaining("'audit' on version 2");
    assertFails(ErrorCode.UNSAFE_OPERATION, maintenance::vacuum).hasMessageContaining("vanished");
    assertThat(folder.files()).contains("f1", LogNames.commitPath(0));
    maintenance.unpin("audit");
    assertThat(maintenance.vacuum().deleted()).containsExactly("f1", "f2", "f3");
  }

  @Test
  void aPinThatAStalledWriterLeftJustBeforeTheLogsStartStopsNothing() throws IOException {
    Maintenance.of(other).pin("audit", other.atVersion(2));
    // The real version 5 has been cleaned up, so no later version knows this one.
    log.commit(6, info(NOW + 10), metadata(PROPERTIES));
    other.checkpoint();
    for (String path : folder.files()) {
      if (path.matches("_delta_log/0{19}([0-4]\\..*|5\\.c.*)")) {
        Files.delete(dir.resolve(path));
      }
    }
    assertThat(Maintenance.of(table).vacuum().failed()).isEmpty();
  }

  @Test
  void aLongHistoryIsSearchedForPinsOnceAndTheyAreStillRemembered() throws IOException {
    Maintenance maintenance = Maintenance.of(table);
    maintenance.pin("audit", table.atVersion(2));
    for (int version = 6; version < 250; version++) {
      log.commit(version, info(NOW + version));
    }
    maintenance.cleanup();
    log.commit(5, info(NOW)).commit(250, info(NOW + 250), metadata(PROPERTIES));
    assertFails(ErrorCode.UNSAFE_OPERATION, maintenance::cleanup).hasMessageContaining("vanished");
  }

  @Test
  void aPinMadeJustBeforeADeleterAnnouncesItselfIsHonoured() {
    spy.once(
        "replace",
        ".json",
        call -> {
          Maintenance.of(other).pin("two", other.atVersion(2));
          return call.run();
        });
    assertThat(Maintenance.of(table).cleanup().earliestVersion()).isEqualTo(2);
    spy.once(
        "replace",
        ".json",
        call -> {
          Maintenance.of(other).pin("three", other.atVersion(3));
          return call.run();
        });
    assertThat(Maintenance.of(table).vacuum().deleted()).containsExactly("f1");
  }

  @Test
  void aPinOrARestoreOfAVersionThatIsBeingDeletedFailsBeforeItCommits() throws IOException {
    spy.once(
        "delete",
        "f1",
        call -> {
          assertFails(
              ErrorCode.CONFLICT, () -> Maintenance.of(other).pin("late", other.atVersion(3)));
          assertFails(ErrorCode.CONFLICT, () -> other.write().restore(other.atVersion(3)));
          assertThat(Maintenance.of(other).pin("recent", other.atVersion(4))).isEqualTo(5);
          return call.run();
        });
    assertThat(Maintenance.of(table).vacuum().deleted()).containsExactly("f1", "f2", "f3");
    assertThat(Maintenance.of(table).pins()).containsOnlyKeys("recent");
  }

  @Test
  void deletersThatStartWhileARestoreIsAboutToCommitSpareItsVersion() {
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(5),
        call -> {
          assertThat(Maintenance.of(other).vacuum().deleted()).containsExactly("f1", "f3");
          assertThat(Maintenance.of(other).cleanup().earliestVersion()).isEqualTo(2);
          return call.run();
        });
    table.write().restore(table.atVersion(2));
    assertThat(table.latest().scan().files().map(DataFile::path)).containsExactly("f2");
    assertThat(dir.resolve("f2")).exists();
  }

  @Test
  void aPinThatStalledUntilItsHoldLapsedIsTakenBackAndNotAcknowledged() {
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(5),
        call -> {
          new TableFolder(dir.resolve("_tidelog")).setMtimes(() -> ANCIENT);
          assertThat(Maintenance.of(other).vacuum().deleted()).contains("f2");
          return call.run();
        });
    assertFails(
        ErrorCode.VERSION_UNAVAILABLE, () -> Maintenance.of(table).pin("slow", table.atVersion(2)));
    assertThat(Maintenance.of(table).pins()).isEmpty();
  }

  @Test
  void theIntentOfACrashedVacuumGuardsItsVersionsUntilAnotherFinishesTheWork() throws IOException {
    spy.once(
        "delete",
        "f2",
        call -> {
          throw new IllegalStateException("killed");
        });
    assertThatThrownBy(Maintenance.of(table)::vacuum).hasMessage("killed");
    assertFails(ErrorCode.CONFLICT, () -> Maintenance.of(other).pin("late", other.atVersion(3)))
        .hasMessageContaining("_tidelog/intents/");
    assertThat(Maintenance.of(other).vacuum().deleted()).containsExactly("f2", "f3");
    assertThat(folder.files()).noneMatch(path -> path.startsWith("_tidelog"));
  }

  @Test
  void aVersionOfWhichOnlyALateCheckpointIsLeftCannotBePinned() throws IOException {
    Path checkpoint = dir.resolve(LogNames.checkpointPath(2));
    byte[] late = Files.readAllBytes(checkpoint);
    Maintenance maintenance = Maintenance.of(table);
    maintenance.cleanup();
    Files.write(checkpoint, late);
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> maintenance.pin("late", table.atVersion(2)))
        .hasMessageContaining("cleaned up");
    assertThat(maintenance.pins()).isEmpty();
  }
}
