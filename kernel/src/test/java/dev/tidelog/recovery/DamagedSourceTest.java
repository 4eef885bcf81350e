package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.RawLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A replica is there for the day on which its source is the one that is wrong. */
class DamagedSourceTest {
  private Site source;
  private Site replica;

  @BeforeEach
  void replicate(@TempDir Path folder) {
    source = Site.at(folder.resolve("source")).create().append(1, 2, 3, 4);
    replica = source.sibling("replica");
    source.to(replica).copy();
  }

  @Test
  void aSourceThatLostItsNewestCommitIsSentToRepairAndGetsItBack() throws IOException {
    Map<String, String> before = replica.contents();
    source.lose(4);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> source.to(replica).withResync().copy())
        .hasMessageContaining("Recovery.at(SOURCE).repairFrom(REPLICA")
        .hasMessageNotContaining("withResync");
    assertThat(replica.contents()).isEqualTo(before);

    assertThat(mendSource().isOk()).isTrue();
    assertThat(source.append(5).to(replica).copy().version()).isEqualTo(5);
    assertThat(replica.ids()).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"_delta_log/", ""})
  void aSourceThatLostItsWholeLogOrFolderGetsItBack(String lost) throws IOException {
    List<Instant> times = source.times().subList(0, 2);
    source.log().dropBefore(3);
    source.to(replica).withPrune().copy();
    for (String path : source.paths()) {
      if (path.startsWith(lost)) {
        Files.delete(source.root().resolve(path));
      }
    }

    assertFails(ErrorCode.NOT_A_TABLE, () -> source.to(replica).withPrune().copy())
        .hasMessageContaining("Recovery.at(SOURCE).repairFrom(REPLICA");
    assertThat(
            source.recovery().dryRun().repairFrom(replica.root().toString(), Depth.SIZE).repaired())
        .isNotEmpty();
    assertThat(mendSource().findings()).isEmpty();

    assertThat(source.times()).isEqualTo(times);
    assertThat(source.append(5).ids()).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void repairTakesLostCommitsFromAPlainCopyButNotThatCopysOwn() throws IOException {
    Site plain = source.plainCopy("plain").append(666);

    source.lose(4).recovery().repairFrom(plain.root().toString(), Depth.SIZE);

    assertThat(source.ids()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void repairBringsNoCommitOfTheNewPrimaryToTheOld() {
    replica.recovery().promote();
    replica.append(5);

    assertThat(mendSource().repaired()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEditAtTheSourceReachesTheReplicaByNeitherRepairNorResync(boolean hasTimestamps)
      throws IOException {
    Site foreign = source.sibling("foreign");
    Site copy = source.sibling("copy");
    foreign.log().bornWith(3);
    if (!hasTimestamps) {
      foreign.log().commit(0, RawLog.info(), RawLog.LEGACY, RawLog.metadata(""));
    }
    foreign.log().touch(0, 0).touch(1, 1000).touch(2, 2000);
    foreign.to(copy).copy();
    String good = Files.readString(copy.log().commitFile(1));
    foreign.edit(1, text -> text.lines().findFirst().orElseThrow() + "\n");
    if (!hasTimestamps) {
      // Then only the hash in the replica's manifest shows who changed.
      foreign.log().touch(1, 1000);
    }

    copy.recovery().repairFrom(foreign.root().toString(), Depth.LOG);
    assertFails(ErrorCode.REPLICA_DIVERGED, () -> foreign.to(copy).withResync().copy());

    assertThat(copy.log().commitFile(1)).hasContent(good);
    assertThat(foreign.to(copy).verify(Depth.LOG).safeVersion()).hasValue(2);
    foreign.recovery().repairFrom(copy.root().toString(), Depth.LOG);
    assertThat(foreign.log().commitFile(1)).hasContent(good);
  }

  @Test
  void whereNothingShowsWhoEditedACommitRepairKeepsItsOwnAndSaysSo() throws IOException {
    Site foreign = source.sibling("foreign");
    foreign.log().bornWith(3);
    Site copy = foreign.plainCopy("copy");
    foreign.edit(1, text -> text.replace("WRITE", "EDITED"));
    for (Site site : List.of(foreign, copy)) {
      site.log().touch(1, 0).touch(2, 0);
    }

    RepairReport report = copy.recovery().repairFrom(foreign.root().toString(), Depth.LOG);

    assertThat(report.repaired()).isEmpty();
    assertThat(report.findings())
        .extracting(Finding::code)
        .containsExactly(FindingCode.VERSION_DIFFERS);
  }

  private RepairReport mendSource() {
    return source.recovery().repairFrom(replica.root().toString(), Depth.CONTENT);
  }
}
