package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Records;
import dev.tidelog.Table;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tables that stay open to writers without in-commit timestamps, and keep their times by a seal.
 */
class SealWithoutFeatureTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final long DAY = 24 * HOUR;
  private static final String FEATURE = "inCommitTimestamp";

  private Site foreign;
  private Site own;

  @BeforeEach
  void writeAsDeltaRsWould(@TempDir Path folder) throws IOException {
    foreign = Site.at(folder.resolve("foreign"));
    own = foreign.sibling("own");
    String first = "{'commitInfo':{'clientVersion':'delta-rs.0.17.3'}}";
    foreign.log().commit(0, first, RawLog.LEGACY, RawLog.metadata("")).touch(0, 0);
    writeAsDeltaRs(1, HOUR);
    writeAsDeltaRs(2, 2 * HOUR);
  }

  private void writeAsDeltaRs(long version, long millis) throws IOException {
    String info = "{'commitInfo':{'engineInfo':'delta-rs:py-1.5.0','timestamp':%d}}";
    foreign
        .log()
        .commit(version, info.formatted(RawLog.at(millis).toEpochMilli()))
        .touch(version, millis);
    foreign.clock().set(RawLog.at(millis + 1000));
  }

  private static String commit(Site site, long version) throws IOException {
    return Files.readString(site.log().commitFile(version));
  }

  private static long maintain(Site site) {
    try (Table table = site.open()) {
      return Maintenance.of(table).maintain().version();
    }
  }

  @Test
  void adoptNamesTheWritersThatItMayLockOutAlsoInADryRun() {
    List<Finding> warnings = foreign.recovery().dryRun().adopt().warnings();

    assertThat(warnings).extracting(Finding::code).containsExactly(FindingCode.WRITERS_LOCKED_OUT);
    assertThat(warnings.get(0).message())
        .contains("delta-rs:py-1.5.0 (last at version 2), delta-rs.0.17.3 (last at version 0).");
    assertThat(foreign.recovery().adopt().warnings()).isEqualTo(warnings);
    assertThat(foreign.recovery().adopt().warnings()).isEmpty();
  }

  @Test
  void dryRunsChangeNothing() throws IOException {
    own.create().append(1);
    Map<String, String> before = own.contents();
    Map<String, String> foreignBefore = foreign.contents();

    assertThat(own.recovery().dryRun().undoAdoption())
        .isEqualTo(new AdoptReport(2, true, 2, List.of()));
    assertThat(foreign.recovery().dryRun().sealTimes())
        .isEqualTo(new AdoptReport(3, true, 3, List.of()));

    assertThat(own.contents()).isEqualTo(before);
    assertThat(foreign.contents()).isEqualTo(foreignBefore);
  }

  @Test
  void aSealLeavesTheProtocolAloneAndCoversItsOwnCommit() throws IOException {
    List<Instant> before = foreign.times();

    foreign.recovery().sealTimes();

    assertThat(commit(foreign, 3))
        .doesNotContain("\"protocol\"")
        .doesNotContainIgnoringCase(FEATURE);
    assertThat(foreign.plainCopy("copy").times()).isEqualTo(foreign.times()).containsAll(before);
    assertThat(foreign.recovery().sealTimes()).isEqualTo(new AdoptReport(3, false, 0, List.of()));
  }

  @Test
  void aSealDoesNotBringAStrayPropertyIntoForce() throws IOException {
    foreign
        .log()
        .commit(3, RawLog.metadata("'delta.enableInCommitTimestamps':'true'"))
        .touch(3, 2 * HOUR + 500);

    foreign.recovery().sealTimes();

    assertThat(commit(foreign, 4)).doesNotContain("\"protocol\"");
  }

  @Test
  void aSealLeavesTheFeatureOnWhereItIsOn() {
    own.create().append(1);

    assertThat(own.recovery().sealTimes().committed()).isFalse();
  }

  @Test
  void maintainSealsNewVersionsOnlyOfASealedTableAndThenRests() throws IOException {
    assertThat(maintain(foreign)).isEqualTo(2);
    foreign.recovery().sealTimes();
    assertThat(maintain(foreign)).isEqualTo(3);
    writeAsDeltaRs(4, 5 * HOUR);
    List<Instant> before = foreign.times();

    assertThat(List.of(maintain(foreign), maintain(foreign))).containsOnly(5L);

    assertThat(foreign.plainCopy("copy").times()).isEqualTo(foreign.times()).containsAll(before);
  }

  @Test
  void maintainGoesOnSealingAfterCleanupHasRemovedTheSeal() throws IOException {
    foreign.recovery().sealTimes();
    writeAsDeltaRs(4, DAY);
    foreign.change(Table::checkpoint);
    writeAsDeltaRs(5, 60 * DAY);
    foreign.change(table -> Maintenance.of(table).cleanup());
    assertThat(foreign.log().commitFile(3)).doesNotExist();

    assertThat(maintain(foreign)).isEqualTo(6);

    assertThat(foreign.plainCopy("copy").times())
        .isEqualTo(foreign.times())
        .endsWith(RawLog.at(60 * DAY), RawLog.at(DAY));
  }

  @Test
  void undoGivesBackTheLegacyProtocolAndKeepsEveryTime() throws IOException {
    foreign.recovery().adopt();
    foreign.change(table -> table.write().set(Map.of("owner", "me")));
    List<Instant> before = foreign.times();

    assertThat(foreign.recovery().undoAdoption()).isEqualTo(new AdoptReport(5, true, 2, List.of()));

    assertThat(commit(foreign, 5))
        .contains("{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":2}}")
        .contains("\"delta.enableInCommitTimestamps\":\"false\"")
        .doesNotContain("Enablement", "\"" + FEATURE + "\":");
    Site copy = foreign.plainCopy("copy");
    assertThat(copy.times()).isEqualTo(foreign.times()).containsAll(before);
    assertThat(copy.recovery().check(Depth.CONTENT).findings()).isEmpty();
    assertThat(copy.recovery().undoAdoption().committed()).isFalse();
  }

  @Test
  void undoKeepsTheOtherFeaturesAndNoLaterWriteBringsThisOneBack() throws IOException {
    own.create().append(1, 2).recovery().undoAdoption();

    own.append(3).change(table -> table.write().restore(table.atVersion(1)));
    own.change(table -> table.write().set(Map.of("owner", "me")));

    assertThat(commit(own, 3)).contains("\"minWriterVersion\":4}");
    for (long version = 4; version <= 6; version++) {
      assertThat(commit(own, version)).doesNotContain("\"protocol\"", "\"" + FEATURE + "\"");
    }
  }

  @Test
  void adoptingAgainKeepsTheTimesOfBothPeriods() throws IOException {
    foreign.recovery().adopt();
    foreign.recovery().undoAdoption();
    writeAsDeltaRs(5, 5 * HOUR);
    List<Instant> before = foreign.times();

    assertThat(foreign.recovery().adopt().sealedVersions()).isEqualTo(1);

    Site copy = foreign.plainCopy("copy");
    assertThat(copy.times()).isEqualTo(foreign.times()).containsAll(before);
    assertThat(copy.recovery().check(Depth.CONTENT).findings()).isEmpty();
  }

  @Test
  void aReplicaKeepsTheTimesOfVersionsThatItsSourceCleanedUpBeforeTheUndo() throws IOException {
    Site replica = own.sibling("replica");
    own.create().append(1, 2, 3, 4).to(replica).copy();
    List<Instant> before = own.times();
    own.clock().set(RawLog.at(60 * DAY));
    own.change(table -> Maintenance.of(table).cleanup());
    assertThat(own.log().commitFile(2)).doesNotExist();

    own.recovery().undoAdoption();
    own.to(replica).copy();

    assertThat(Site.errors(own.to(replica).verify(Depth.CONTENT).findings())).isEmpty();
    assertThat(replica.plainCopy("copy").times()).containsAll(before).containsAll(own.times());
  }

  @Test
  void aTableCanBeCreatedWithoutTheFeature() throws IOException {
    TableDefinition definition =
        TableDefinition.of(Records.schema(Site.Visit.class))
            .withProperty("delta.enableInCommitTimestamps", "false");

    Table.create(own.root().toString(), definition, own.options()).close();

    assertThat(commit(own, 0)).contains("\"minWriterVersion\":2}");
  }
}
