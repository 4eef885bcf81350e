package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.fixture.RawLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Versions from before in-commit timestamps, whose only time is that of their file. */
class EarlyTimesTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private Site source;
  private List<Instant> times;

  @BeforeEach
  void writeAsAnOldEngineWould(@TempDir Path folder) throws IOException {
    source = Site.at(folder.resolve("source"));
    source.log().commit(0, written(0), RawLog.LEGACY, RawLog.metadata("")).touch(0, 20);
    for (int version = 1; version < 4; version++) {
      source.log().commit(version, written(version * HOUR)).touch(version, version * HOUR + 20);
    }
    source.clock().set(RawLog.at(10 * HOUR));
    times = source.times();
  }

  private static String written(long millis) {
    return "{'commitInfo':{'timestamp':" + RawLog.at(millis).toEpochMilli() + "}}";
  }

  @Test
  void adoptedTimesSurviveAPlainCopyAndASecondRunChangesNothing() throws IOException {
    AdoptReport preview = source.recovery().dryRun().adopt();
    assertThat(preview).isEqualTo(new AdoptReport(4, true, 4, preview.warnings()));
    assertThat(source.recovery().adopt()).isEqualTo(preview);
    Site copy = source.plainCopy("copy");

    assertThat(copy.times()).containsAll(times);
    assertThat(copy.recovery().adopt()).isEqualTo(new AdoptReport(4, false, 0, List.of()));
  }

  @Test
  void adoptWarnsOfResetTimesAndCanSealTheWritersInstead() throws IOException {
    Site copy = source.plainCopy("copy");

    assertThat(copy.recovery().adopt().warnings())
        .extracting(Finding::code)
        .containsExactly(FindingCode.TIMES_LOST, FindingCode.WRITERS_LOCKED_OUT);
    assertThat(copy.recovery().adopt(SealFrom.COMMIT_INFO).sealedVersions()).isEqualTo(4);

    assertThat(copy.times()).endsWith(RawLog.at(2 * HOUR), RawLog.at(HOUR), RawLog.at(0));
    assertThat(copy.recovery().adopt(SealFrom.COMMIT_INFO).committed()).isFalse();
  }

  @Test
  void adoptSealsATableOnWhichAnotherEngineTurnedTheFeatureOn() throws IOException {
    source
        .log()
        .commit(
            4,
            RawLog.info(4 * HOUR),
            RawLog.STAMPED,
            RawLog.metadata(RawLog.enabledAt(4, 4 * HOUR)));

    assertThat(source.recovery().adopt().sealedVersions()).isEqualTo(4);

    assertThat(source.plainCopy("copy").times()).containsAll(times).contains(RawLog.at(4 * HOUR));
  }

  @Test
  void copyPutsTimesInTheManifestAndOnTheFiles() throws IOException {
    Site replica = source.sibling("replica");
    source.to(replica).copy();

    assertThat(Files.getLastModifiedTime(replica.log().commitFile(2)).toInstant())
        .isEqualTo(RawLog.at(2 * HOUR + 20));
    assertThat(replica.plainCopy("second").times()).isEqualTo(times);
  }

  @Test
  void repairRestoresLostTimesAndNeverTakesThemFromAPlainCopy() throws IOException {
    Site copy = source.plainCopy("copy");
    assertThat(Site.errors(source.to(copy).verify(Depth.SIZE).findings()))
        .hasSize(4)
        .allMatch(error -> error.startsWith("TIME_DIFFERS"));

    assertThat(source.recovery().repairFrom(copy.root().toString(), Depth.SIZE).repaired())
        .isEmpty();
    copy.recovery().repairFrom(source.root().toString(), Depth.SIZE);

    assertThat(List.of(source.times(), copy.times())).containsOnly(times);
  }
}
