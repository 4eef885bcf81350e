package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Replication;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailOverTest {
  private Site primary;
  private Site standby;

  @BeforeEach
  void replicate(@TempDir Path folder) {
    primary = Site.at(folder.resolve("primary")).create().append(1, 2);
    standby = primary.sibling("standby");
    primary.to(standby).copy();
  }

  @Test
  void aReplicaTakesNoCommitUntilItIsPromoted() {
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> standby.append(3));

    assertThat(standby.recovery().promote()).isEqualTo(2);

    assertThat(standby.append(3).times()).hasSize(4);
  }

  @Test
  void aForgottenCopyJobCannotDemoteThePromotedTable() {
    standby.recovery().promote();

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> primary.append(3).to(standby).copy())
        .hasMessageContaining("promoted");
  }

  @Test
  void aReplicaThatWasWrittenToIsRefusedByItsFork() throws IOException {
    standby.recovery().promote();
    Map<String, String> before = standby.append(30).contents();

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> primary.to(standby).copy())
        .hasMessageContaining("at version 3");
    assertFails(ErrorCode.REPLICA_DIVERGED, () -> primary.append(3, 4).to(standby).copy())
        .hasMessageContaining("at version 3");
    primary.append(5, 6).log().dropBefore(6);
    assertFails(ErrorCode.REPLICA_DIVERGED, () -> primary.to(standby).copy())
        .hasMessageContaining("at version 3");

    assertThat(standby.contents()).isEqualTo(before);
  }

  @Test
  void failBackSetsTheForkedTailAsideWithItsData() throws IOException {
    primary.append(3, 4);
    String forkedFile = primary.root().relativize(primary.addedBy(4)).toString();
    Map<String, String> forked = primary.contents();
    standby.recovery().promote();
    standby.append(30);

    CopyReport planned = standby.to(primary).withResync().plan();
    assertThat(primary.contents()).isEqualTo(forked);
    CopyReport report = standby.to(primary).withResync().withPrune().copy();

    assertThat(report.setAside()).hasSameSizeAs(planned.setAside());
    assertThat(primary.contents().values())
        .contains(
            forked.get(forkedFile),
            forked.get(LogNames.commitPath(3)),
            forked.get(LogNames.commitPath(4)));
    assertThat(standby.to(primary).verify(Depth.CONTENT).findings()).isEmpty();
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> primary.append(5));

    primary.recovery().promote();
    assertThat(primary.append(5).to(standby).copy().version()).isEqualTo(4);
  }

  @Test
  void theWrongWayRoundAnotherTableAndANestedFolderAreRefused() throws IOException {
    Site stranger = primary.sibling("stranger").create();
    Files.createSymbolicLink(primary.sibling("alias").root(), primary.root());

    assertFails(ErrorCode.UNSAFE_OPERATION, () -> standby.to(primary).copy());
    assertFails(ErrorCode.REPLICA_DIVERGED, () -> primary.to(stranger).withResync().copy())
        .hasMessageContaining("another table");
    assertFails(
        ErrorCode.UNSAFE_OPERATION, () -> primary.to(primary.sibling("alias/backup")).copy());
    assertThat(Site.errors(primary.to(stranger).verify(Depth.SIZE).findings()))
        .containsExactly("OTHER_TABLE@-1");
  }

  @Test
  void safeVersionIsTheNewestWithNothingMissingWhenFilesArriveOutOfOrder() throws IOException {
    Site bucket = primary.append(3, 4, 5, 6, 7).plainCopy("bucket");
    Files.delete(bucket.addedBy(6));
    Files.delete(bucket.log().commitFile(5));

    VerifyReport report = primary.to(bucket).verify(Depth.SIZE);

    assertThat(report.safeVersion()).hasValue(4);
    assertThat(Site.errors(report.findings()))
        .containsExactly("COMMIT_MISSING@5", "FILE_MISSING@6");
  }

  @Test
  void aReplicaThatIsBehindIsOkWithinTheAllowedLag() {
    Replication replication = primary.append(3, 4).to(standby);

    VerifyReport report = replication.verify(Depth.SIZE, Duration.ofMinutes(2));

    assertThat(List.<Object>of(report.isOk(), report.lagVersions(), report.lag()))
        .containsExactly(true, 2L, Duration.ofMinutes(2));
    assertThat(Site.errors(replication.verify(Depth.SIZE, Duration.ofSeconds(119)).findings()))
        .containsExactly("LAG_EXCEEDED@2");
  }

  @Test
  void whatTheSourceVacuumedIsNotTheReplicasFault() {
    Site late = primary.sibling("late");
    primary.delete(2).vacuum().to(late).copy();

    VerifyReport report = primary.to(late).verify(Depth.CONTENT);

    assertThat(report.isOk()).isTrue();
    assertThat(report.readableVersions())
        .noneMatch(range -> range.contains(2))
        .anyMatch(range -> range.contains(3));
  }
}
