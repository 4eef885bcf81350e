package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.recovery.Lineage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both tables hold versions 0 and 1 when the standby is promoted. */
class ForkTest {
  private Site old;
  private Site standby;

  @BeforeEach
  void replicate(@TempDir Path folder) {
    old = Site.at(folder.resolve("old")).create().append(2);
    standby = old.sibling("standby");
    old.to(standby).copy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aForkIsFoundAfterTheNewPrimaryHasCleanedItsLogPastIt(boolean oldHasCleanedToo)
      throws IOException {
    String unsent = Sha256.of(Files.readAllBytes(old.append(666, 667, 668).addedBy(2)));
    standby.recovery().promote();
    standby.append(10, 11, 12, 13, 14).log().dropBefore(6);
    old.log().dropBefore(oldHasCleanedToo ? 3 : 0);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> standby.to(old).withPrune().copy());
    assertThat(standby.to(old).verify(Depth.SIZE).isOk()).isFalse();
    standby.to(old).withResync().withPrune().copy();

    assertThat(old.ids()).isEqualTo(standby.ids());
    assertThat(keptInForks(old)).contains(unsent);
    assertThat(standby.to(old).verify(Depth.CONTENT).isOk()).isTrue();
  }

  @Test
  void anOldPrimaryThatTookNoFurtherCommitFailsBackAcrossACleanedLog() throws IOException {
    standby.recovery().promote();
    standby.delete(2).append(11, 12, 13, 14).vacuum().log().dropBefore(6);

    assertThat(standby.to(old).copy().setAside()).isEmpty();
    assertThat(old.ids()).isEqualTo(standby.ids());
  }

  @Test
  void aSecondReplicaThatWasAheadOfThePromotedOneHasForkedToo() throws IOException {
    Site second = old.sibling("second");
    old.append(666).to(second).copy();
    standby.recovery().promote();
    standby.append(10, 11, 12, 13, 14).log().dropBefore(6);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> standby.to(second).copy())
        .hasMessageContaining("at version 2");
  }

  @Test
  void aPromotionThatOnlyTheManifestRecordsStillShowsTheFork() throws IOException {
    Site second = old.sibling("second");
    old.append(666).to(second).copy();
    standby.recovery().promote();
    Files.delete(standby.root().resolve(Lineage.PATH));
    standby.append(10, 11, 12, 13, 14).log().dropBefore(6);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> standby.to(second).copy());
  }

  @Test
  void aPlainCopyThatWasWrittenToCannotBeToldFromAForkOnceTheLogIsCleaned() throws IOException {
    Site plain = old.plainCopy("plain").append(666);
    old.append(10, 11, 12, 13, 14).log().dropBefore(6);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> old.to(plain).copy())
        .hasMessageContaining("nothing shows");
  }

  @Test
  void twoForksFilesOfOneNameAndSizeAreKeptApart() throws IOException {
    standby.recovery().promote();
    old.append(666).nameFile(2, "batch.parquet");
    standby.append(778).nameFile(2, "batch.parquet");
    assertThat(old.addedBy(2)).hasSize(Files.size(standby.addedBy(2)));
    String unsent = old.contents().get("batch.parquet");

    assertThat(old.recovery().repairFrom(standby.root().toString(), Depth.CONTENT).repaired())
        .isEmpty();
    standby.to(old).withResync().copy();

    assertThat(old.ids()).containsExactly(2L, 778L);
    assertThat(keptInForks(old)).contains(unsent);
  }

  @Test
  void anUncommittedFileIsNotServedForTheSourcesOfTheSameName() throws IOException {
    Site other = old.plainCopy("other").append(666).nameFile(2, "batch.parquet");
    Files.copy(other.addedBy(2), standby.root().resolve("batch.parquet"));

    CopyReport report = old.append(778).nameFile(2, "batch.parquet").to(standby).copy();

    assertThat(standby.ids()).containsExactly(2L, 778L);
    assertThat(standby.root().resolve(report.setAside().get(0)))
        .hasSameBinaryContentAs(other.addedBy(2));
  }

  @Test
  void aResyncWithItsArgumentsSwappedChangesNothingUnderAnySpellingOfThePath() throws IOException {
    Map<String, String> before = old.append(4).contents();
    assertFails(ErrorCode.UNSAFE_OPERATION, () -> standby.to(old).withResync().withPrune().copy());

    Site moved = old.sibling("moved");
    Files.move(old.root(), moved.root());
    assertFails(ErrorCode.UNSAFE_OPERATION, () -> standby.to(moved).withResync().copy());
    assertThat(moved.contents()).isEqualTo(before);
  }

  @Test
  void aDrillEndsWithAResyncThatSaysWhatItGivesUp() {
    standby.recovery().promote();
    standby.append(30);

    CopyReport report = old.to(standby).withResync().copy();

    assertThat(report.warnings()).singleElement().matches(it -> it.message().contains("promoted"));
    assertThat(old.append(4).to(standby).copy().version()).isEqualTo(2);
  }

  @Test
  void promoteNamesWhatIsMissingBeforeItActs() throws IOException {
    Path lost = standby.addedBy(1);
    Files.delete(lost);
    List<String> named = new ArrayList<>();

    standby
        .recovery()
        .promote(
            faults -> {
              faults.forEach(fault -> fault.path().ifPresent(named::add));
              assertFails(ErrorCode.READ_ONLY_REPLICA, () -> standby.append(4));
            });

    assertThat(named).containsExactly(standby.root().relativize(lost).toString());
    assertThat(standby.append(4).times()).hasSize(3);
  }

  private static List<String> keptInForks(Site site) throws IOException {
    return site.contents().entrySet().stream()
        .filter(file -> file.getKey().startsWith("_tidelog/forks/"))
        .map(Map.Entry::getValue)
        .toList();
  }
}
