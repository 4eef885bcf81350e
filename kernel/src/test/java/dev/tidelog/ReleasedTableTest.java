package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens tables as release 0.1.0 wrote them, with each of our additions to the format. Every later
 * version must pass this unchanged.
 */
class ReleasedTableTest {
  private static final Path RELEASED = Path.of("src/test/resources/released/0.1.0");
  private static final TableOptions OPTIONS =
      TableOptions.defaults().withClock(new ManualClock(noon(21)));

  record Trip(long id, String city, LocalDate day) {}

  @TempDir Path folder;

  private static Instant noon(int dayOfJune) {
    return Instant.parse("2025-06-01T12:00:00Z").plus(Duration.ofDays(dayOfJune - 1));
  }

  private static List<String> cities(Snapshot snapshot) {
    try (Stream<Trip> trips = snapshot.scan().as(Trip.class)) {
      return trips.map(Trip::city).toList();
    }
  }

  /** Copies a table, which gives its files new mtimes. */
  private String copyOf(String name) throws IOException {
    try (Stream<Path> files = Files.walk(RELEASED.resolve(name))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(RELEASED.relativize(file).toString()));
      }
    }
    return folder.resolve(name).toString();
  }

  @Test
  void rowsTimesPinsAndThePolicyReadAsTheyWereWritten() throws IOException {
    try (Table table = Table.open(copyOf("source"), OPTIONS)) {
      assertThat(cities(table.latest())).containsExactly("Tromsø");
      assertThat(table.resolve(noon(2).plusSeconds(1), TimeBound.AT_OR_BEFORE))
          .isEqualTo(new CommitTime(1, noon(2), TimestampSource.SEALED));
      assertThat(table.timeOf(8)).isEqualTo(new CommitTime(8, noon(9), TimestampSource.IN_COMMIT));
      assertThat(cities(Maintenance.of(table).atPin("audit"))).containsExactly("Oslo");
      assertThat(Retention.of(table).policy())
          .contains(RetentionPolicy.keep(30, Granularity.DAY).inZone("Europe/Oslo"));
      assertThat(table.latest().applicationVersion("loader")).hasValue(7);
    }
  }

  @Test
  void itTakesACommitAndStillChecks() throws IOException {
    String source = copyOf("source");
    try (Table table = Table.open(source, OPTIONS)) {
      assertThat(table.append(List.of(new Trip(4, "Bodø", LocalDate.of(2025, 6, 21)))).version())
          .isEqualTo(10);
    }
    assertThat(Recovery.at(source, OPTIONS).check(Depth.CONTENT).findings())
        .noneMatch(Finding::isError);
  }

  @Test
  void itsHashChainAndFileChecksumsAreStillUnderstood() throws IOException {
    String source = copyOf("source");
    Files.delete(Path.of(source, "_tidelog/accepted.json"));
    assertThat(Recovery.at(source, OPTIONS).check(Depth.SIZE).findings())
        .filteredOn(Finding::isError)
        .singleElement()
        .asString()
        .contains("00000000000000000007.json");
    try (Table table = Table.open(source, OPTIONS);
        Stream<DataFile> files = table.latest().scan().files()) {
      DataFile file = files.findFirst().orElseThrow();
      assertThat(file.sha256())
          .contains(Sha256.of(Files.readAllBytes(Path.of(source, file.path()))));
    }
  }

  @Test
  void aReplicaKeepsItsSourcesTimesAndTakesNoCommit() throws IOException {
    try (Table replica = Table.open(copyOf("replica"), OPTIONS)) {
      assertThat(replica.timeOf(2)).isEqualTo(new CommitTime(2, noon(3), TimestampSource.SEALED));
      assertFails(ErrorCode.READ_ONLY_REPLICA, () -> replica.delete(Filter.all()));
    }
  }
}
