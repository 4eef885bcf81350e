package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

/**
 * Holds the requests and round trips of docs/performance.md. The tests share one table, so those
 * that change it come last.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
class LatencyTest {

  private static final String COMMIT = "/_delta_log/\\d{20}\\.json";
  private static final String DATA = "/part-[^/]*\\.parquet";

  private static DistantTable table;

  @BeforeAll
  static void writeTheTable() throws IOException {
    table = new DistantTable();
  }

  @AfterAll
  static void stopTheProxy() throws IOException {
    if (table != null) {
      table.close();
    }
  }

  @Test
  @Order(1)
  void theOptionBoundsTheRequestsInFlight() {
    assertThat(table.inWaves().scan(options -> options.withRequestsInFlight(20)).mostInFlight())
        .isBetween(10, 20);
    assertThat(table.inWaves().scan(options -> options).mostInFlight()).isBetween(32, 64);
  }

  @Test
  @Order(2)
  void openingAndReadingOneIdTakesTenRoundTripsAndThenThreeRequests() {
    List<Traffic> reads = table.inWaves().openAndReadTwice();
    assertThat(reads.get(0).serialRoundTrips()).as("%s", reads.get(0)).isLessThanOrEqualTo(10);
    assertFetchedOnce(reads.get(0), DistantTable.COMMITS - 100);
    assertThat(reads.get(1).requests()).hasSize(3);
  }

  @Test
  @Order(3)
  void changesFetchEachCommitOnce() {
    assertFetchedOnce(table.atOnce().changes(), DistantTable.COMMITS);
  }

  @Test
  @Order(3)
  void aFirstCopyIsTwoRequestsAFileAndVerifyFetchesEachCommitOnce() {
    Traffic copy = table.atOnce().copy();
    assertThat(copy.only("GET", DATA).size()).isEqualTo(DistantTable.COMMITS);
    assertThat(copy.only("PUT", DATA).size()).isEqualTo(DistantTable.COMMITS);
    assertThat(copy.only("HEAD", DATA).size()).as("one for each batch").isEqualTo(1);
    assertThat(copy.only("LIST", "part-").size()).isZero();

    assertFetchedOnce(table.atOnce().verify(), 2 * DistantTable.COMMITS);
  }

  @Test
  @Order(4)
  void aDeleteFetchesEachFileOnceAndManyAtATime() {
    assertFilesFetchedTogether(table.inWaves().delete(), 100);
  }

  @Test
  @Order(5)
  void aWarmAppendIsThreeRoundTrips() {
    Traffic append = table.inWaves().warmAppend();
    assertThat(append.byKind()).isEqualTo(Map.of("GET", 2L, "PUT", 2L));
    assertThat(append.serialRoundTrips()).isEqualTo(3);
  }

  @Test
  @Order(6)
  void aCompactionFetchesEachFileOnceAndManyAtATime() {
    assertFilesFetchedTogether(table.inWaves().compact(), DistantTable.COMMITS + 2);
  }

  @Test
  @Order(7)
  void aCleanupDeletesCommitsOldestFirstWithoutLookingAtThem() {
    Traffic cleanup = table.atOnce().cleanup();
    Traffic deletes = cleanup.only("DELETE", COMMIT);
    assertThat(deletes.requests()).extracting(Traffic.Request::target).hasSize(100).isSorted();
    assertThat(deletes.mostInFlight()).isEqualTo(1);
    assertThat(cleanup.only("HEAD", COMMIT).size()).isLessThan(5);
    // It reads the start of each commit, many at a time, to see whether a pin has vanished.
    Traffic reads = cleanup.only("GET", COMMIT);
    assertThat(reads.size()).as("%s", reads.byTarget()).isLessThan(DistantTable.COMMITS + 25);
    assertThat(cleanup.size() - deletes.size() - reads.size()).as("%s", cleanup).isLessThan(40);
  }

  @Test
  @Order(8)
  void aSecondWriterGetsItsShareBesideABusyHandle() {
    WriterRace.Shares shares =
        WriterRace.run(table.proxy(), Duration.ofMillis(30), sofar -> sofar.total() >= 60);
    // The benchmark holds the share. This holds, with room for chance, that nobody starves.
    assertThat(Math.min(shares.secondWriter(), shares.busyHandle()))
        .as("%s", shares)
        .isGreaterThanOrEqualTo(6);
  }

  @Test
  @Order(9)
  void fourHundredMegabytesOverAHundredPartitionsFitInASmallHeap() throws Exception {
    assertThat(WideAppendProcess.run(Site.S3.newLocation())).isTrue();
  }

  /** The checks that a commit still stands read the same few again. */
  private static void assertFetchedOnce(Traffic sent, int commits) {
    Traffic reads = sent.only("GET", COMMIT);
    assertThat(reads.size()).as("%s", reads.byTarget()).isBetween(commits, commits + 15);
  }

  private static void assertFilesFetchedTogether(Traffic sent, int files) {
    Traffic reads = sent.only("GET", DATA);
    assertThat(reads.byTarget())
        .hasSize(files)
        .allSatisfy((file, count) -> assertThat(count).isEqualTo(1));
    assertThat(reads.mostInFlight()).isGreaterThanOrEqualTo(32);
  }
}
