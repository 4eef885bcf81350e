package dev.tidelog;

import static dev.tidelog.fixture.RawLog.LEGACY;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.at;
import static dev.tidelog.fixture.RawLog.enabledAt;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static dev.tidelog.fixture.RawLog.remove;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.housekeeping.Freshness;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreshnessTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  @TempDir Path dir;
  private RawLog log;

  @BeforeEach
  void writeTable() throws IOException {
    log = new RawLog(dir).born(0, HOUR);
  }

  @Test
  void housekeepingDoesNotMakeATableFresh() throws IOException {
    log.commit(
        2,
        info(2 * HOUR),
        remove("1.parquet").replace("true", "false"),
        add("b").replace("true", "false"));
    log.commit(3, info(3 * HOUR).replace("WRITE", "RETENTION"), remove("b"));
    try (Table table = openAt(6)) {
      table.write().set(Map.of("owner", "me"));
      Maintenance.of(table).vacuum();
      Freshness freshness = Maintenance.of(table).freshness();
      assertThat(freshness.lastChange().orElseThrow().version()).isEqualTo(1);
      assertThat(freshness.isWithin(Duration.ofHours(5))).isTrue();
      assertThat(freshness.isWithin(Duration.ofHours(5).minusMillis(1))).isFalse();
    }
  }

  @Test
  void aChangeThatWasCleanedUpGivesALowerBoundAndNeverFreshness() throws IOException {
    log.commit(2, info(2 * HOUR));
    try (Table table = openAt(6)) {
      table.checkpoint();
      log.dropBefore(2);
      Freshness freshness = Maintenance.of(table).freshness();
      assertThat(freshness)
          .isEqualTo(
              new Freshness(Optional.empty(), Duration.ofHours(4), Freshness.Certainty.AT_LEAST));
      assertThat(freshness.isWithin(Duration.ofDays(999))).isFalse();
    }
  }

  @Test
  void anMtimeThatACopyResetIsNoProofOfFreshness() throws IOException {
    log.commit(0, info(), LEGACY, metadata(""))
        .commit(1, info(), add("a"))
        .touch(0, 6 * HOUR)
        .touch(1, 6 * HOUR);
    log.commit(2, info(2 * HOUR), STAMPED, metadata(enabledAt(2, 2 * HOUR)));
    try (Table table = openAt(6)) {
      Freshness freshness = Maintenance.of(table).freshness();
      assertThat(freshness.age()).isEqualTo(Duration.ofHours(4));
      assertThat(freshness.certainty()).isEqualTo(Freshness.Certainty.AT_LEAST);
    }
  }

  @Test
  void aCommitStampedFarAheadIsNoProofOfFreshness() throws IOException {
    log.commit(2, info(9000 * HOUR), add("b"));
    try (Table table = openAt(6)) {
      assertThat(Maintenance.of(table).freshness().isWithin(Duration.ofDays(1))).isFalse();
    }
  }

  private Table openAt(long hour) {
    return log.open(TableOptions.defaults().withClock(new ManualClock(at(hour * HOUR))));
  }
}
