package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitCacheTest {
  @TempDir Path folder;
  private final StoreSpy spy = new StoreSpy();
  private final ManualClock clock = new ManualClock(RawLog.at(60_000));
  private RawLog log;
  private Table table;

  @BeforeEach
  void open() throws IOException {
    log = new RawLog(folder).bornWith(4);
    for (int version = 0; version < 4; version++) {
      log.touch(version, 0);
    }
    table = log.open(TableOptions.defaults().withStores(spy).withClock(clock));
  }

  @AfterEach
  void close() {
    table.close();
  }

  private static List<String> files(Snapshot snapshot) {
    try (Stream<DataFile> files = snapshot.scan().files()) {
      return files.map(DataFile::path).sorted().toList();
    }
  }

  /** Returns the commits that a scan reads, on any thread. */
  private List<String> commitsReadBy(Snapshot snapshot) {
    spy.takePathsRead();
    files(snapshot);
    return spy.takePathsRead().stream().filter(path -> path.endsWith(".json")).toList();
  }

  @Test
  void aSecondScanReadsNoCommit() {
    Snapshot snapshot = table.latest();
    assertThat(commitsReadBy(snapshot)).contains(LogNames.commitPath(1));
    assertThat(commitsReadBy(snapshot)).isEmpty();
    assertThat(commitsReadBy(table.latest())).isEmpty();
    assertThat(commitsReadBy(table.atVersion(2))).isEmpty();
    clock.set(clock.instant().plus(Duration.ofHours(1)));
    assertThat(commitsReadBy(snapshot)).isEmpty();
    assertThat(files(table.atVersion(2))).containsExactly("1.parquet", "2.parquet");
  }

  @Test
  void aScanAfterANewCommitReadsOnlyTheTop() throws IOException {
    table.checkpoint();
    log.commit(4, RawLog.info(4000), RawLog.add("4.parquet"))
        .commit(5, RawLog.info(5000), RawLog.add("5.parquet"));
    files(table.latest());
    log.commit(6, RawLog.info(6000), RawLog.remove("1.parquet"), RawLog.remove("4.parquet"));

    assertThat(commitsReadBy(table.latest()))
        .containsOnly(LogNames.commitPath(5), LogNames.commitPath(6));
    assertThat(commitsReadBy(table.latest())).isEmpty();
    assertThat(files(table.latest())).containsExactly("2.parquet", "3.parquet", "5.parquet");
  }

  @Test
  void aFilteredScanLeavesWholeCommitsBehind() {
    try (Stream<DataFile> none = table.latest().scan().where(Filter.eq("part", "z")).files()) {
      assertThat(none).isEmpty();
    }
    assertThat(files(table.latest())).hasSize(3);
  }

  @Test
  void aFixByHandReachesWritesAtOnceAndScansWithinAMinute() throws IOException {
    files(table.latest());
    log.commit(1, RawLog.info(1000), RawLog.add("x.parquet", ",'stats':'{\\'numRecords\\':1}'"));
    table.checkpoint();
    try (Table other = log.open()) {
      assertThat(files(other.latest())).contains("x.parquet");
    }

    log.commit(4, RawLog.info(4000), RawLog.add("4.parquet")).commit(5, RawLog.info(5000));
    files(table.latest());
    log.commit(4, RawLog.info(4000), RawLog.add("y.parquet")).touch(4, 61_000);
    clock.set(clock.instant().plusSeconds(60));
    assertThat(files(table.latest())).contains("y.parquet").doesNotContain("4.parquet");
  }

  @Test
  void commitsOfAHistoryThatWasSetAsideAreNotServed() throws IOException {
    files(table.latest());
    log.commit(2, RawLog.info(2001), RawLog.add("rival.parquet")).commit(3, RawLog.info(3001));

    assertThat(files(table.atVersion(2))).containsExactly("1.parquet", "rival.parquet");
    assertThat(files(table.latest())).containsExactly("1.parquet", "rival.parquet");
  }

  @Test
  void pastItsBoundTheCacheKeepsTheNewestCommits() throws IOException {
    String threeMegabytes = ",'tags':{'pad':'" + "x".repeat(3 << 20) + "'}";
    for (int version = 4; version < 7; version++) {
      log.commit(
          version, RawLog.info(version * 1000L), RawLog.add(version + ".parquet", threeMegabytes));
    }
    files(table.latest());
    log.commit(7, RawLog.info(7000));
    files(table.latest());

    assertThat(commitsReadBy(table.latest()))
        .contains(LogNames.commitPath(4))
        .doesNotContain(LogNames.commitPath(5), LogNames.commitPath(6));
    assertThat(files(table.latest())).hasSize(6);
  }
}
