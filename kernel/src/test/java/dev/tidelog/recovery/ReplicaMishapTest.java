package dev.tidelog.recovery;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two mishaps at once: a copy that died, a log that was cleaned, a writer on the replica. */
class ReplicaMishapTest {
  private Site source;
  private Site replica;

  @BeforeEach
  void replicate(@TempDir Path folder) {
    source = Site.at(folder.resolve("source")).create().append(1);
    replica = source.sibling("replica");
    source.to(replica).copy();
  }

  private void copyDiesAtCommit(long version) {
    StoreSpy spy = new StoreSpy();
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(version),
        call -> {
          throw new IOException("the network is down");
        });
    assertFails(
        ErrorCode.STORAGE_FAILURE,
        () -> source.to(replica, source.options().withStores(spy)).copy());
  }

  private void anotherEngineCommitsOnTheReplica(long version) throws IOException {
    replica.log().commit(version, RawLog.info(Duration.ofDays(1).toMillis()));
  }

  @Test
  void anOpenHandleOnTheReplicaGetsPastAHole() throws IOException {
    try (Table table = replica.open()) {
      assertThat(table.latest().version()).isEqualTo(1);
      source.append(2, 3, 4, 5, 6).log().dropBefore(6);
      source.to(replica).copy();
      assertThat(table.latest().version()).isEqualTo(6);
    }
  }

  @Test
  void aPinThatWasReleasedInsideAHoleStopsNothingAfterAPromotion() throws IOException {
    try (Table table = source.open()) {
      Maintenance.of(table).pin("audit", table.latest());
      source.to(replica).copy();
      Maintenance.of(table).unpin("audit");
    }
    source.append(4, 5, 6).log().dropBefore(6);
    source.to(replica).copy();
    replica.recovery().promote();

    try (Table table = replica.open()) {
      assertThat(Maintenance.of(table).vacuum().failed()).isEmpty();
    }
  }

  @Test
  void aVersionThatADeadCopyClaimedIsNotTakenForCopied() throws IOException {
    source.append(2, 3, 4, 5, 6);
    copyDiesAtCommit(2);
    anotherEngineCommitsOnTheReplica(2);
    source.log().dropBefore(6);

    assertThat(source.to(replica).verify(Depth.SIZE).isOk()).isFalse();
    assertFails(ErrorCode.REPLICA_DIVERGED, () -> source.to(replica).copy());
  }

  @Test
  void aDeadCopyCarriesOnAfterTheSourceHasCleanedPastIt() throws IOException {
    source.append(2, 3, 4, 5, 6);
    copyDiesAtCommit(4);
    source.log().dropBefore(6);

    assertThat(source.to(replica).copy().setAside()).isEmpty();
    assertThat(replica.ids()).isEqualTo(source.ids());
  }

  @Test
  void aReplicaThatIsPromotedBetweenACheckpointAndItsCommitTakesWrites() throws IOException {
    source.append(2, 3, 4, 5, 6).log().dropBefore(6);
    copyDiesAtCommit(6);

    assertThat(replica.recovery().promote()).isEqualTo(6);
    assertThat(replica.append(7).ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
  }

  @Test
  void repairDoesNotFillAGapWithACommitThatWasWrittenToTheReplica() throws IOException {
    anotherEngineCommitsOnTheReplica(2);
    source.append(2).log().commit(3, RawLog.info(Duration.ofDays(2).toMillis()));
    source.lose(2).recovery().repairFrom(replica.root().toString(), Depth.LOG);

    assertThat(source.log().commitFile(2)).doesNotExist();
  }

  @Test
  void repairBringsBackTheCommitAfterAHole() throws IOException {
    source.append(2, 3, 4, 5, 6).log().dropBefore(6);
    source.to(replica).copy();
    replica.lose(6).recovery().repairFrom(source.root().toString(), Depth.SIZE);

    assertThat(replica.ids()).isEqualTo(source.ids());
  }

  @Test
  void aTableThatHasLostItsIdIsNotResyncedFromAnUnrelatedOne() throws IOException {
    Map<String, String> before = source.lose(0).contents();
    Site unrelated = source.sibling("unrelated").create().append(9);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> unrelated.to(source).withResync().copy());
    assertThat(source.contents()).isEqualTo(before);
  }

  @Test
  void aSwappedCopyDoesNotDemoteAPrimaryThatHasLostItsLog() throws IOException {
    source.lose(0).lose(1);

    assertFails(ErrorCode.UNSAFE_OPERATION, () -> replica.to(source).withResync().copy())
        .hasMessageContaining("repair");
  }

  @Test
  void acceptingACommitDoesNotCarryADamagedFileToTheReplica() throws IOException {
    source.append(2).nameFile(2, "batch.parquet").to(replica).copy();
    Path file = source.root().resolve("batch.parquet");
    Files.write(file, new byte[(int) Files.size(file)]);
    source.recovery().accept(2);
    source.to(replica).copy();

    assertThat(replica.ids()).containsExactly(1L, 2L);
  }

  @Test
  void aFailBackThatBringsOlderHistoryBringsItsHoleToo() throws IOException {
    source.append(2, 3, 4, 5, 6).log().dropBefore(6);
    source.to(replica).copy();
    replica.recovery().promote();
    replica.to(source).withResync().copy();

    assertThat(source.log().commitFile(1)).exists();
    assertThat(Site.errors(replica.to(source).verify(Depth.SIZE).findings())).isEmpty();
  }

  @Test
  void repairDoesNotHandTheSourceAPromotionThatFailedHalfWay() throws IOException {
    anotherEngineCommitsOnTheReplica(2);
    StoreSpy spy = new StoreSpy();
    spy.once(
        "replace",
        "replica.json",
        call -> {
          throw new IOException("the network is down");
        });
    assertFails(
        ErrorCode.STORAGE_FAILURE,
        () -> Recovery.at(replica.root().toString(), replica.options().withStores(spy)).promote());
    source.append(2, 3, 4, 5, 6).log().dropBefore(6);
    source.recovery().repairFrom(replica.root().toString(), Depth.LOG);

    assertFails(ErrorCode.REPLICA_DIVERGED, () -> source.to(replica).copy());
  }

  @Test
  void aSourceThatIsLeftWithOnlyAnOldCheckpointGetsItsNewestVersionBack() throws IOException {
    source.append(2, 3, 4).to(replica).copy();
    byte[] protectedCheckpoint = Files.readAllBytes(source.log().checkpointFile(3));
    source.append(5, 6).log().dropBefore(6);
    source.to(replica).copy();
    Files.write(source.lose(6).log().checkpointFile(3), protectedCheckpoint);
    source.recovery().repairFrom(replica.root().toString(), Depth.SIZE);

    assertThat(source.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
  }
}
