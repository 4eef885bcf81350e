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
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogReplayTest {
  @TempDir Path folder;
  private RawLog log;

  @BeforeEach
  void prepare() {
    log = new RawLog(folder);
  }

  private static List<String> paths(Snapshot snapshot) {
    try (Stream<AddFile> files = snapshot.state().files()) {
      return files
          .map(file -> snapshot.state().root().paths().plain(file.path()))
          .sorted()
          .toList();
    }
  }

  private List<String> latestPaths() {
    try (Table table = log.open()) {
      return paths(table.latest());
    }
  }

  private List<FileAction> fileActions() {
    try (Table table = log.open();
        Stream<FileAction> actions =
            table.latest().state().fileActions(FileProjection.EVERYTHING)) {
      return actions.toList();
    }
  }

  private void checkpoint() {
    try (Table table =
        log.open(
            TableOptions.defaults()
                .withClock(new ManualClock(at(Duration.ofDays(100).toMillis()))))) {
      table.checkpoint();
    }
  }

  private void addMany(long version, String prefix, int count) throws IOException {
    log.commit(
        version,
        Stream.concat(
                Stream.of(info(version * 1000)),
                IntStream.range(0, count).mapToObj(i -> add(prefix + i)))
            .toArray(String[]::new));
  }

  private static String vector(int offset) {
    return ",'deletionVector':{'storageType':'u','pathOrInlineDv':'00000000000000000000','offset':"
        + offset
        + ",'sizeInBytes':4,'cardinality':1}";
  }

  @Test
  void spellingsOfOnePathAreOneFile() throws IOException {
    log.born(0)
        .commit(
            1,
            info(1),
            add("/x/a"),
            add("b%20c"),
            add("file://" + folder + "/d"),
            add("e+f%252B"),
            add("./g"),
            add("t=08:00/h"));
    log.commit(
        2,
        info(2),
        remove("file:///x/a"),
        remove("file:" + folder + "/b c"),
        remove("d"),
        remove("g"));
    assertThat(latestPaths()).containsExactly("e+f%2B", "t=08:00/h");
  }

  @Test
  void onePathWithTwoDeletionVectorsStaysApartInACheckpoint() throws IOException {
    log.born(0)
        .commit(1, info(1), add("a", vector(1)))
        .commit(2, info(2), add("a", vector(9)), remove("a", vector(1)));
    checkpoint();
    log.dropBefore(2);
    assertThat(fileActions())
        .extracting(action -> action.getClass().getSimpleName() + action.deletionVector().offset())
        .containsExactlyInAnyOrder("AddFile9", "RemoveFile1");
  }

  @Test
  void aCheckpointKeepsTagsTransactionsDomainsAndUnexpiredTombstones() throws IOException {
    long day = Duration.ofDays(1).toMillis();
    log.born(0)
        .commit(
            1,
            info(1),
            add("a", ",'tags':{'k':'v'},'future':[1]"),
            remove("old"),
            "{'txn':{'appId':'job','version':4}}",
            "{'future':{}}",
            "{'domainMetadata':{'domain':'d','configuration':'c','removed':false}}",
            "{'domainMetadata':{'domain':'gone','configuration':'','removed':true}}");
    log.commit(
        2,
        info(8 * day),
        "{'remove':{'path':'recent','deletionTimestamp':" + at(2 * day).toEpochMilli() + "}}");
    checkpoint();
    log.dropBefore(2);
    assertThat(fileActions()).extracting(FileAction::path).containsExactlyInAnyOrder("a", "recent");
    assertThat(fileActions())
        .anyMatch(action -> action instanceof AddFile file && file.tags().equals(Map.of("k", "v")));
    try (Table table = log.open()) {
      assertThat(table.latest().applicationVersion("job")).hasValue(4);
      assertThat(table.latest().state().domains()).containsOnlyKeys("d");
    }
    assertThat(Files.readString(log.logFile(LogNames.prefix(2) + ".crc")))
        .contains("\"numFiles\":1", "\"inCommitTimestampOpt\":" + at(8 * day).toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "{'version':1}", "{'version':900}", "{'version':-3}", "[1]"})
  void theHintNeverChangesTheAnswer(String hint) throws IOException {
    log.bornWith(3);
    checkpoint();
    log.commit(3, info(3000), remove("1.parquet")).dropBefore(2).write("_last_checkpoint", hint);
    assertThat(latestPaths()).containsExactly("2.parquet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "{'add':{'path':'a", "{'add':{'size':1}}", "\0\0\0\0", "text"})
  void aDamagedCommitIsNamedAndEarlierVersionsRead(String content) throws IOException {
    try (Table table = log.bornWith(4).commit(2, content).open()) {
      assertFails(ErrorCode.CORRUPT_LOG, () -> paths(table.latest()))
          .hasMessageContaining("00000000000000000002.json");
      assertThat(paths(table.atVersion(1))).containsExactly("1.parquet");
    }
  }

  @Test
  void aDamagedCheckpointGivesWayToTheCommitsOrIsNamed() throws IOException {
    log.bornWith(3);
    checkpoint();
    Files.writeString(log.checkpointFile(2), "PAR1 torn");
    assertThat(latestPaths()).containsExactly("1.parquet", "2.parquet");
    log.dropBefore(2);
    assertFails(ErrorCode.CORRUPT_LOG, this::latestPaths)
        .hasMessageContaining("00000000000000000002.checkpoint.parquet");
  }

  @Test
  void aCheckpointThatFailsHalfWayNeitherRepeatsNorLosesAFile() throws IOException {
    log.born(0);
    addMany(1, "f", 60_000);
    checkpoint();
    byte[] bytes = Files.readAllBytes(log.checkpointFile(1));
    Arrays.fill(bytes, bytes.length * 85 / 100, bytes.length * 85 / 100 + 200, (byte) 7);
    Files.write(log.checkpointFile(1), bytes);
    log.commit(2, info(2000), remove("f0"), remove("f59999"));
    List<String> paths = latestPaths();
    assertThat(List.of(paths.size(), new HashSet<>(paths).size())).containsOnly(59_998);
  }

  @Test
  void aCheckpointThatReusesRowGroupsEqualsOneFromTheCommits() throws IOException {
    log.born(0);
    addMany(1, "f", 60_000);
    checkpoint();
    log.commit(2, info(2000), remove("f7"), add("new"));
    checkpoint();
    Set<FileAction> reused =
        fileActions().stream()
            .map(action -> action.withDataChange(false))
            .collect(Collectors.toSet());
    Files.delete(log.checkpointFile(1));
    Files.delete(log.checkpointFile(2));
    assertThat(
            reused.equals(
                fileActions().stream()
                    .map(action -> action.withDataChange(false))
                    .collect(Collectors.toSet())))
        .isTrue();
    assertThat(reused).hasSize(60_001);
    assertThat(Files.readString(log.logFile(LogNames.prefix(2) + ".crc")))
        .contains("\"numFiles\":60000");
  }

  @Test
  void linesOfAnyLengthSurviveTheCutIntoBlocks() throws IOException {
    Random random = new Random(3);
    List<String> lines = new ArrayList<>(List.of(info(1), add("first")));
    for (int i = 0; i < 12; i++) {
      lines.add(
          add(
              "f" + i,
              ",'tags':{'n':'" + "x".repeat(i == 5 ? 5_000_000 : random.nextInt(900_000)) + "'}"));
    }
    lines.add(remove("first"));
    log.born(0).commit(1, lines.toArray(String[]::new));
    assertThat(latestPaths()).hasSize(12).doesNotHaveDuplicates().doesNotContain("first");
  }

  @Test
  void aCompactionStandsInForItsCommitsUnlessItIsDamaged() throws IOException {
    String compaction = LogNames.prefix(1) + "." + LogNames.prefix(3) + ".compacted.json";
    log.bornWith(5).write(compaction, add("compacted"));
    assertThat(latestPaths()).containsExactly("4.parquet", "compacted");
    try (Table table = log.open()) {
      assertThat(paths(table.atVersion(2))).containsExactly("1.parquet", "2.parquet");
    }
    log.write(compaction, "{'add':{'path':}}", add("compacted"));
    assertThat(latestPaths()).containsExactly("1.parquet", "2.parquet", "3.parquet", "4.parquet");
  }

  @Test
  void aV2CheckpointInJsonReadsItsSidecarsAndGivesWayWhenOneIsMissing() throws IOException {
    log.bornWith(3);
    checkpoint();
    Path sidecar = log.logFile("_sidecars/side.parquet");
    log.write(
        LogNames.prefix(2) + ".checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json",
        "{'checkpointMetadata':{'version':2}}",
        STAMPED,
        metadata(ENABLED),
        "{'sidecar':{'path':'side.parquet','sizeInBytes':1,'modificationTime':1}}");
    Files.createDirectories(sidecar.getParent());
    Files.move(log.checkpointFile(2), sidecar);
    log.commit(1, info(1000), add("edited"));
    assertThat(latestPaths()).containsExactly("1.parquet", "2.parquet");
    Files.delete(sidecar);
    assertThat(latestPaths()).containsExactly("2.parquet", "edited");
  }

  @Test
  void aSnapshotOutlivesTheCleanupOfTheFilesThatItWasLoadedFrom() throws IOException {
    try (Table table = log.bornWith(4).open()) {
      Snapshot snapshot = table.latest();
      checkpoint();
      log.dropBefore(3);
      assertThat(paths(snapshot)).containsExactly("1.parquet", "2.parquet", "3.parquet");
    }
  }

  @Test
  void aChecksumFileSummarisesALargeLogButNeverListsItsFiles() throws IOException {
    log.bornWith(300)
        .write(
            LogNames.prefix(299) + ".crc",
            "{'numFiles':7,'tableSizeBytes':8,'inCommitTimestampOpt':"
                + at(299_000).toEpochMilli()
                + "}");
    try (Table table = log.open()) {
      assertThat(table.latest().size()).isEqualTo(new Snapshot.Size(7, 8));
      assertThat(paths(table.latest())).hasSize(299);
      log.write(
          LogNames.prefix(299) + ".crc",
          "{'numFiles':7,'tableSizeBytes':8,'inCommitTimestampOpt':1}");
      assertThat(table.latest().size()).isEqualTo(new Snapshot.Size(299, 299));
    }
  }

  @Test
  void aSlowCheckpointDoesNotMoveTheHintBack() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table slow = log.bornWith(50).open(TableOptions.defaults().withStores(spy))) {
      spy.once(
          "replace",
          "_last_checkpoint",
          call -> {
            log.bornWith(101);
            checkpoint();
            return call.run();
          });
      assertThat(slow.checkpoint()).isEqualTo(49);
    }
    assertThat(Files.readString(log.logFile("_last_checkpoint"))).startsWith("{\"version\":100,");
  }

  @Test
  void anUnknownReaderFeatureIsRefusedByName() throws IOException {
    log.bornWith(2)
        .commit(
            2,
            info(2000),
            "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['catalogManaged'],'writerFeatures':['catalogManaged']}}");
    assertFails(ErrorCode.UNSUPPORTED_FEATURE, this::latestPaths)
        .hasMessageContaining("catalogManaged");
  }

  @Test
  void openingNothingMakesNothing() {
    assertFails(ErrorCode.NOT_A_TABLE, () -> Table.open(folder.resolve("nothing").toString()));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aListingThatACleanupOvertookDoesNotHideTheTable() throws IOException {
    log.bornWith(3);
    StoreSpy spy = new StoreSpy();
    try (Table table = log.open(TableOptions.defaults().withStores(spy))) {
      spy.once("list", "_delta_log", call -> Stream.empty());
      assertThat(table.latest().version()).isEqualTo(2);
      assertThat(spy.takeCalls()).filteredOn("list"::equals).hasSize(2);
    }
  }

  @Test
  void aStalledWritersCommitUnderACleanedNumberIsNeverReplayed() throws IOException {
    log.commit(0, info(0), STAMPED, metadata(ENABLED + ",'delta.enableExpiredLogCleanup':'false'"));
    log.commit(1, info(1), add("a")).commit(2, info(2), add("b"));
    try (Table warm = log.open();
        Table other = log.open()) {
      Snapshot taken = warm.latest();
      other.checkpoint();
      log.dropBefore(2).commit(1, info(1), add("never committed"), remove("a"));
      assertThat(paths(taken)).containsExactly("a", "b");
    }
  }
}
