package dev.tidelog.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Replication;
import dev.tidelog.history.VersionRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code verify} says must be what a reader finds. */
class VerdictTest {
  private Site source;
  private Site replica;

  @BeforeEach
  void createTheSource(@TempDir Path folder) {
    source = Site.at(folder.resolve("source")).create().append(1);
    replica = source.sibling("replica");
  }

  @Test
  void aFileThatWasDamagedBeforeItWasCopiedIsAnErrorOnTheReplica() throws IOException {
    zero(source.append(2).nameFile(2, "foreign.parquet").addedBy(2));
    source.to(replica).copy();

    VerifyReport report = source.to(replica).verify(Depth.CONTENT);

    assertThat(Site.errors(report.findings())).containsExactly("FILE_ALTERED@2");
    assertThat(report.safeVersion()).hasValue(1);
    assertThat(report.readableVersions()).containsExactly(new VersionRange(0, 1));
  }

  @Test
  void filesThatBothSidesLostAreMissedUnlessOnlyTheLogsAreJudged() throws IOException {
    source.to(replica).copy();
    for (Site site : List.of(source, replica)) {
      Files.delete(site.addedBy(1));
      Files.delete(site.addedBy(1).getParent());
    }

    VerifyReport report = source.to(replica).verify(Depth.SIZE);

    assertThat(report.isOk()).isFalse();
    assertThat(report.findings())
        .extracting(report::sideOf)
        .containsExactly(VerifyReport.Side.REPLICA, VerifyReport.Side.SOURCE);
    assertThat(source.to(replica).verify(Depth.LOG).findings()).isEmpty();
  }

  @Test
  void damageAtTheSourceIsNamedAndTakesNoVersionFromTheReplica() throws IOException {
    source.append(2).nameFile(2, "foreign.parquet").to(replica).copy();
    zero(source.addedBy(1));
    zero(source.addedBy(2));

    VerifyReport report = source.to(replica).verify(Depth.CONTENT);

    assertThat(report.isOk()).isTrue();
    assertThat(report.safeVersion()).hasValue(2);
    assertThat(report.findings())
        .extracting(report::sideOf)
        .containsExactly(VerifyReport.Side.SOURCE, VerifyReport.Side.SOURCE);
    assertThat(report.toHtml()).contains("side: source");
  }

  @ParameterizedTest
  @EnumSource(Damage.class)
  void aVersionIsReadableExactlyWhenReadingItSucceeds(Damage damage) throws IOException {
    source.append(2).to(replica).copy();
    Path file = replica.addedBy(2);
    SplittableRandom random = new SplittableRandom(damage.name().hashCode());
    for (int round = 0; round < (damage == Damage.BIT_FLIPPED ? 40 : 1); round++) {
      Files.write(file, Files.readAllBytes(source.addedBy(2)));
      damage.apply(file, List.of(replica.addedBy(1)), random);

      VerifyReport report = source.to(replica).verify(Depth.CONTENT);

      assertThat(report.readableVersions())
          .isEqualTo(replica.recovery().check(Depth.CONTENT).readableVersions())
          .containsExactly(new VersionRange(0, replica.rowsAt(2).startsWith("[") ? 2 : 1));
      assertThat(report.safeVersion()).hasValue(1);
      assertThat(report.isOk()).isFalse();
    }
  }

  @Test
  void theRecoveryPointGrowsWhileACopyJobIsDeadAndIsShortForADailyTable() {
    Replication backup = source.to(replica).withMaxRpo(Duration.ofHours(1));
    backup.copy();
    pass(Duration.ofDays(1));
    assertThat(backup.verify(Depth.SIZE).rpo()).isZero();

    source.append(2);
    pass(Duration.ofMinutes(5));
    assertThat(backup.verify(Depth.SIZE).findings()).isEmpty();

    pass(Duration.ofDays(3));
    VerifyReport stalled =
        source.append(3).to(replica).withMaxRpo(Duration.ofHours(1)).verify(Depth.SIZE);
    assertThat(stalled.rpo()).isEqualTo(Duration.ofDays(3).plusMinutes(6));
    assertThat(Site.errors(stalled.findings())).containsExactly("RPO_EXCEEDED@1");
  }

  @Test
  void theRecoveryPointIsNotTooYoungWhereTheSourceHasCleanedTheCommitUp() throws IOException {
    source.to(replica).copy();
    source.append(2, 3, 4).log().dropBefore(3);

    assertThat(source.to(replica).verify(Depth.SIZE).rpo()).isEqualTo(Duration.ofMinutes(3));
  }

  private void pass(Duration time) {
    source.clock().set(source.clock().instant().plus(time));
  }

  private static void zero(Path file) throws IOException {
    Files.write(file, new byte[(int) Files.size(file)]);
  }
}
