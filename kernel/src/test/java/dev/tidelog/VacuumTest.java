package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.ENABLED;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.at;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static dev.tidelog.fixture.RawLog.remove;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.TableFolder;
import dev.tidelog.history.Commit;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It is day 20, so the default window starts on day 13. */
class VacuumTest {
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final Instant NOW = at(20 * DAY);

  /** After the table was made, and long before the window. */
  private static final Instant OLD = at(1);

  @TempDir Path dir;
  private Path root;
  private RawLog log;
  private TableFolder folder;
  private final StoreSpy spy = new StoreSpy();

  @BeforeEach
  void createTable() throws IOException {
    root = dir.resolve("table");
    log =
        new RawLog(root)
            .commit(
                0,
                info(0),
                STAMPED,
                metadata(ENABLED + ",'delta.enableExpiredLogCleanup':'false'")
                    .replace("'format'", "'createdTime':" + at(0).toEpochMilli() + ",'format'"));
    folder = new TableFolder(root);
  }

  @ParameterizedTest
  @ValueSource(longs = {-9000, 20})
  void aRemovedFilesAgeRunsFromItsCommitWhateverItsMtime(long mtimeDay) throws IOException {
    on(1, 1, add("old"), add("recent"), add("live"), change("old"));
    on(2, 2, remove("old"));
    on(3, 14, remove("recent"), change("recent"));
    folder.put(
        at(mtimeDay * DAY), "old", "recent", "live", "_change_data/old", "_change_data/recent");
    assertThat(vacuum().deleted()).containsExactly("_change_data/old", "old");
  }

  @Test
  void aFileThatNoCommitNamesGoesOnlyWhenItsMtimeIsOld() throws IOException {
    folder.put(OLD, "part=a/abandoned", "part=a/.abandoned.crc");
    folder.put(at(14 * DAY), "in-flight");
    assertThat(vacuum().deleted()).containsExactly("part=a/.abandoned.crc", "part=a/abandoned");
    assertThat(root.resolve("part=a")).doesNotExist();
  }

  @Test
  void aFileThatARestoreAddedAgainIsLive() throws IOException {
    on(1, 1, add("back"), add("back-and-gone"));
    on(2, 2, remove("back"), remove("back-and-gone"));
    on(3, 3, add("back"), add("back-and-gone"));
    on(4, 15, remove("back-and-gone"));
    folder.put(OLD, "back", "back-and-gone");
    assertThat(vacuum().deleted()).isEmpty();
  }

  @Test
  void aDataFileOutlivesItsOldVectorsAndASharedVectorFileItsFirstUser() throws IOException {
    on(
        1,
        1,
        add("a", vector("first", 1)),
        add("b", vector("shared", 1)),
        add("c", vector("shared", 9)));
    on(
        2,
        2,
        remove("a", vector("first", 1)),
        add("a", vector("second", 1)),
        remove("b", vector("shared", 1)));
    on(3, 15, remove("a", vector("second", 1)), add("a", vector("third", 1)));
    folder.put(NOW, "a", "b", "c", "first", "second", "third", "shared");
    assertThat(vacuum().deleted()).containsExactly("b", "first");
  }

  @Test
  void everySpellingOfAPathIsOneFileAndIsDecodedOnce() throws IOException {
    on(
        1,
        1,
        add("p=a%20b/x%252B+y%3A"),
        add("file:" + root + "/one"),
        add("file://" + root + "/two"),
        add(root + "/three"),
        add("./q/../four"),
        add("gone"));
    on(2, 2, remove("file://" + root + "/gone"));
    folder.put(OLD, "p=a b/x%2B+y:", "p=a b/x++y:", "one", "two", "three", "four");
    folder.put(NOW, "gone");
    assertThat(vacuum().deleted()).containsExactly("gone", "p=a b/x++y:");
  }

  @Test
  void aRootReachedThroughALinkIsTheFolderThatTheLogSpells() throws IOException {
    on(1, 1, add(root + "/live"), add(root + "/gone"), add("hdfs://other-name/table/aliased"));
    on(2, 2, remove(root + "/gone"));
    folder.put(OLD, "live", "aliased");
    folder.put(NOW, "gone");
    log = new RawLog(Files.createSymbolicLink(dir.resolve("link"), root));
    assertThat(vacuum().deleted()).containsExactly("gone");
  }

  @Test
  void whatALiveLinkLeadsToIsLive() throws IOException {
    on(1, 1, add("alias"), add("shortcut/deep"));
    folder.put(OLD, "target", "real/deep", "real/orphan");
    Files.createSymbolicLink(root.resolve("alias"), root.resolve("target"));
    Files.createSymbolicLink(root.resolve("shortcut"), root.resolve("real"));
    Files.createSymbolicLink(root.resolve("loop"), root);
    assertThat(vacuum().deleted()).containsExactly("real/orphan");
  }

  @Test
  void touchesNothingOutsideTheTableNorHiddenNorNestedWhateverTheLogSays() throws IOException {
    List<String> named =
        List.of(
            "../outside/a",
            dir + "/outside/b",
            "out/c",
            "%2E%2E/outside/a",
            "_notes/d",
            "inner/e",
            LogNames.commitPath(0));
    on(1, 1, named.stream().map(RawLog::remove).toArray(String[]::new));
    new TableFolder(dir).put(OLD, "outside/a", "outside/b", "outside/c");
    folder.put(
        OLD, "_notes/d", ".hidden", "_other=1/f", "inner/e", "inner/A/g", "inner/_delta_log/x");
    Files.createSymbolicLink(root.resolve("out"), dir.resolve("outside"));
    List<String> before = new TableFolder(dir).files();
    assertThat(vacuum().deleted()).isEmpty();
    assertThat(new TableFolder(dir).files()).containsAll(before);
  }

  @Test
  void aWindowLongerThanTheTombstonesGoesByTheCommits() throws IOException {
    on(1, 1, add("old"), add("recent"));
    on(2, 2, remove("old"));
    on(3, 6, remove("recent"));
    on(4, 19);
    checkpoint();
    folder.put(OLD, "old", "recent");
    assertThat(vacuum(VacuumWindow.of(Duration.ofDays(15))).deleted()).containsExactly("old");
  }

  @Test
  void whereTheCommitsAreGoneTooItKeepsWhatCannotBeShownOldEnough() throws IOException {
    on(1, 1, add("forgotten"), add("tombstoned"));
    on(2, 6, remove("forgotten"));
    on(
        3,
        18,
        "{'remove':{'path':'tombstoned','dataChange':true,'deletionTimestamp':"
            + at(18 * DAY).toEpochMilli()
            + "}}");
    on(4, 19);
    checkpoint();
    log.dropBefore(4);
    // The table's age is on record, although the commit that made it is gone.
    folder.put(OLD, "forgotten", "tombstoned");
    assertThat(vacuum(VacuumWindow.of(Duration.ofDays(15))).deleted()).isEmpty();
    assertThat(vacuum().deleted()).containsExactly("forgotten");
  }

  @Test
  void aClockBehindTheLogsStartKeepsWhatTheTombstonesNoLongerShow() throws IOException {
    on(1, 1, add("forgotten"));
    on(2, 14, remove("forgotten"));
    on(3, 25);
    checkpoint();
    log.dropBefore(3);
    folder.put(OLD, "forgotten", "orphan");
    assertThat(vacuum().deleted()).isEmpty();
  }

  @Test
  void aCommitLostInsideTheWindowLeavesTheVersionsAroundItWhole() throws IOException {
    on(1, 1, add("old"), add("removed-in-the-gap"));
    on(2, 2, remove("old"));
    on(3, 15, remove("removed-in-the-gap"));
    on(4, 16);
    checkpoint();
    Files.delete(log.commitFile(3));
    folder.put(OLD, "old", "removed-in-the-gap", "perhaps-added-in-the-gap");
    assertThat(vacuum().deleted()).containsExactly("old");
  }

  @Test
  void aFileThatAnotherEngineBringsBackDuringTheRunIsSpared() throws IOException {
    on(1, 1, add("a"), add("b"));
    on(2, 2, remove("a"), remove("b"));
    folder.put(OLD, "a", "b", "deep/in-use");
    on(3, 3, add("deep/in-use"));
    spy.once(
        "list",
        "deep",
        call -> {
          on(4, 20, add("a"));
          return call.run();
        });
    assertThat(vacuum().deleted()).containsExactly("b");
  }

  @Test
  void aRefusedDeleteIsReportedAsFailedAndTheRunIsInTheHistory() throws IOException {
    folder.put(OLD, "a", "locked", "z");
    spy.once(
        "delete",
        "locked",
        call -> {
          throw new IOException("denied");
        });
    DeletionReport report = vacuum();
    assertThat(report.deleted()).containsExactly("a", "z");
    assertThat(report.failed())
        .containsExactly(new DeletionReport.Failure("locked", "IOException: denied"));
    try (Table table = open();
        Stream<Commit> history = table.history()) {
      Commit last = history.findFirst().orElseThrow();
      assertThat(last.operation()).isEqualTo("VACUUM END");
      assertThat(last.metrics())
          .containsEntry("numDeletedFiles", "2")
          .containsEntry("numFailedFiles", "1");
    }
  }

  @Test
  void aShortWindowNeedsForce() throws IOException {
    folder.put(at(19 * DAY), "a");
    assertFails(ErrorCode.UNSAFE_OPERATION, () -> vacuum(VacuumWindow.of(Duration.ofHours(1))))
        .hasMessageContaining("168h");
    assertThat(vacuum(VacuumWindow.forced(Duration.ofHours(1))).deleted()).containsExactly("a");
  }

  @Test
  void anUnknownFeatureOrAnInvalidIntervalStopsIt() throws IOException {
    folder.put(OLD, "a");
    on(1, 1, STAMPED.replace("['", "['fromTheFuture','"));
    assertFails(ErrorCode.UNSUPPORTED_FEATURE, this::vacuum).hasMessageContaining("fromTheFuture");
    on(1, 1, metadata(ENABLED + ",'delta.deletedFileRetentionDuration':'1 month'"));
    assertFails(ErrorCode.INVALID_INPUT, () -> vacuum(VacuumWindow.forced(Duration.ZERO)));
    assertThat(root.resolve("a")).exists();
  }

  @Test
  void anAppendOnlyTableIsVacuumed() throws IOException {
    on(
        1,
        1,
        STAMPED.replace("['", "['appendOnly','"),
        metadata(ENABLED + ",'delta.appendOnly':'true'"));
    folder.put(OLD, "a");
    assertThat(vacuum().deleted()).containsExactly("a");
    assertThat(folder.commits()).endsWith(2L);
  }

  @Test
  void aReplicaGetsNoCommitAndKeepsFilesThatArrivedBeforeTheirs() throws IOException {
    on(1, 1, add("old"));
    on(2, 2, remove("old"));
    folder.put(OLD, "old", "arriving");
    try (Table table = open()) {
      new ReplicaManifest("table-1", "file:///source/", null, 0, 0, 0, List.of(), new TreeMap<>())
          .write(table.context().root());
    }
    assertThat(vacuum().deleted()).containsExactly("old");
    assertThat(folder.commits()).endsWith(2L);
  }

  @Test
  void thePlanSurvivesBeingSentToAnotherProcess() throws IOException {
    folder.put(OLD, IntStream.range(0, 120).mapToObj(i -> "f" + i).toArray(String[]::new));
    List<Integer> batches = new ArrayList<>();
    TaskRunner elsewhere =
        new TaskRunner() {
          @Override
          public <R extends Serializable> List<R> run(
              List<? extends StoreTask<R>> tasks, StoreProvider stores) {
            batches.add(tasks.size());
            return tasks.stream().map(task -> runSerialized(task)).toList();
          }
        };
    try (Table table = open()) {
      DeletionReport plan = Maintenance.of(table).planVacuum(VacuumWindow.ofTable());
      assertThat(plan.deleted()).hasSize(120);
      assertThat(Maintenance.of(table).withRunner(elsewhere).vacuum()).isEqualTo(plan);
      assertThat(batches).containsExactly(3);
    }
  }

  @Test
  void aRunnerListsTheSameFilesInBatchesAndLeavesLargeFoldersToTheCaller() throws IOException {
    folder.put(
        OLD,
        IntStream.range(0, 200).mapToObj(i -> "p=" + i % 100 + "/f" + i).toArray(String[]::new));
    folder.put(OLD, IntStream.range(0, 70).mapToObj(i -> "large/f" + i).toArray(String[]::new));
    folder.put(OLD, "other/A", "other/_delta_log/0.json", "p=1/deep/f");
    List<Integer> batches = new ArrayList<>();
    TaskRunner small =
        new TaskRunner() {
          @Override
          public <R extends Serializable> List<R> run(
              List<? extends StoreTask<R>> tasks, StoreProvider stores) {
            batches.add(tasks.size());
            return tasks.stream().map(task -> runSerialized(task)).toList();
          }

          @Override
          public int filesPerBatch() {
            return 64;
          }
        };
    try (Table table = open()) {
      DeletionReport plan = Maintenance.of(table).planVacuum(VacuumWindow.ofTable());
      assertThat(plan.deleted()).hasSize(271);
      assertThat(Maintenance.of(table).withRunner(small).planVacuum(VacuumWindow.ofTable()))
          .isEqualTo(plan);
      assertThat(batches).hasSizeGreaterThan(2);
    }
  }

  private static <R extends Serializable> R runSerialized(StoreTask<R> task) {
    try {
      return sent(sent(task).run(Stores.standard(Map.of())));
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  @SuppressWarnings("unchecked")
  private static <T> T sent(T value) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  private void on(long version, long day, String... actions) throws IOException {
    log.commit(
        version,
        Stream.concat(Stream.of(info(day * DAY)), Stream.of(actions)).toArray(String[]::new));
  }

  private static String change(String name) {
    return "{'cdc':{'path':'_change_data/"
        + name
        + "','partitionValues':{},'size':1,'dataChange':false}}";
  }

  private String vector(String file, int offset) {
    return ",'deletionVector':{'storageType':'p','pathOrInlineDv':'"
        + root.resolve(file).toUri()
        + "','offset':"
        + offset
        + ",'sizeInBytes':1,'cardinality':1}";
  }

  private void checkpoint() {
    try (Table table = open()) {
      table.checkpoint();
    }
  }

  private DeletionReport vacuum() {
    return vacuum(VacuumWindow.ofTable());
  }

  private DeletionReport vacuum(VacuumWindow window) {
    try (Table table = open()) {
      return Maintenance.of(table).vacuum(window);
    }
  }

  private Table open() {
    return log.open(TableOptions.defaults().withClock(new ManualClock(NOW)).withStores(spy));
  }

  @Test
  void aFileFromBeforeTheTableStaysUnlessTheLogOnceNamedIt() throws IOException {
    on(1, 1, add("converted"));
    on(2, 2, remove("converted"));
    folder.put(at(-1), "2023/budget.parquet", "converted");
    folder.put(OLD, "replica/_tidelog/replica.json", "replica/early.parquet");
    assertThat(vacuum().deleted()).containsExactly("converted");
  }
}
