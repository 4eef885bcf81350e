package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.history.Cursor;
import dev.tidelog.housekeeping.Hold;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Cut;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.TableStatus;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens what release 0.2.0 wrote, with each record that it added to those of {@link
 * ReleasedTableTest}. Every later version must pass this unchanged.
 *
 * <p>The orders came through a sink on 1 June 2025. One was erased on the 2nd, one was added and
 * all were compacted on the 3rd, and one was updated on the 4th.
 */
class ReleasedRecordsTest {
  private static final Path RELEASED = Path.of("src/test/resources/released/0.2.0");

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock(noon(13));
  private final TableOptions options = TableOptions.defaults().withClock(clock);

  @BeforeEach
  void copyEverything() throws IOException {
    try (Stream<Path> files = Files.walk(RELEASED)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(RELEASED.relativize(file).toString()));
      }
    }
  }

  private static Instant noon(int dayOfJune) {
    return Instant.parse("2025-06-01T12:00:00Z").plus(Duration.ofDays(dayOfJune - 1));
  }

  private String at(String name) {
    return folder.resolve(name).toString();
  }

  private Table open(String name) {
    return Table.open(at(name), options);
  }

  private Path kept(String name) {
    return folder.resolve("kept").resolve(name);
  }

  private static List<Object> column(String name, Rows rows) {
    return rows.toList().stream().map(row -> row.get(name)).toList();
  }

  @Test
  void rowsNotesAndASinksOffsetsReadAsTheyWereWritten() {
    try (Table orders = open("lake/orders");
        Sink sink = orders.sink("feed").open()) {
      assertThat(column("city", orders.latest().scan().rows()))
          .containsExactlyInAnyOrder("Oslo", "Voss", "Bodø", "Tromsø", "Alta");
      assertThat(sink.resumeAt("shard")).hasValue(6);
      assertThat(TableFollower.of(orders).poll().orElseThrow().commit().userMetadata())
          .contains("a note");
    }
  }

  @Test
  void aCursorCarriesOnAndItsHoldStillKeepsTheFiles() throws IOException {
    Cursor cursor = Cursor.parse(Files.readString(kept("cursor")));
    clock.set(noon(60));
    try (Table orders = open("lake/orders")) {
      assertThat(TableFollower.holdsOn(orders))
          .singleElement()
          .returns("billing", Hold::name)
          .returns(5L, Hold::version);
      Maintenance.of(orders).maintain();
      assertThat(column("city", TableFollower.after(orders, cursor).poll().orElseThrow().rows()))
          .containsExactly("Bergen", "Voss");
    }
  }

  @Test
  void attestationsHoldAndKnowTheErasure() throws IOException {
    assertThat(against("latest.attestation").findings()).isEmpty();
    assertThat(against("before-erasure.attestation").findings())
        .anyMatch(finding -> finding.message().contains("erasure in version 3"))
        .extracting(Finding::code)
        .containsOnly(FindingCode.NOT_PROVABLE);
  }

  private CheckReport against(String name) throws IOException {
    try (InputStream in = Files.newInputStream(kept(name))) {
      return Attestation.read(in, Attestation.publicKey(Files.readString(kept("public.pem"))))
          .check(at("lake/orders"), options, Depth.CONTENT);
    }
  }

  @Test
  void aReplicaKeepsItsRecoveryPointItsRuleAndItsOwnPin() {
    assertThat(Warehouse.at(at("standby"), options).status().tables().get(0).value().orElseThrow())
        .returns(Optional.of(noon(5)), TableStatus::recoveryPoint)
        .returns(true, TableStatus::isAppendOnly);
    try (Table standby = open("standby")) {
      assertThat(Maintenance.of(standby).pins()).isEqualTo(Map.of("audit", 5L));
    }
  }

  @Test
  void aPruneWindowEndsWhenItWasMeantTo() {
    Replication pruning =
        Replication.between(at("promoted"), at("failed-back"), options)
            .withPruneAfter(Duration.ofDays(30));
    clock.set(noon(41));
    assertThat(pruning.copy().pruned()).isEmpty();
    clock.set(noon(43));
    assertThat(pruning.copy().pruned()).singleElement().asString().contains("day=1");
  }

  @Test
  void aForkShowsItsRowsAndAPolicyItsColumns() {
    try (Table table = open("failed-back")) {
      Forks.Tail fork = Forks.of(table).list().get(0);
      assertThat(fork.changes().toList())
          .singleElement()
          .returns(2L, row -> row.get("id"))
          .returns(2, row -> row.get("day"));
      assertThat(Retention.of(table).policy().orElseThrow().columns())
          .containsExactly("year", "month", "day");
    }
    assertFails(
        ErrorCode.UNSAFE_OPERATION,
        Replication.between(at("failed-back"), at("promoted"), options).withResync()::copy);
  }

  @Test
  void aMaterializedCloneReadsWithoutItsParent() {
    try (Table table = open("materialized")) {
      assertThat(column("city", table.latest().scan().rows())).containsExactly("Oslo");
    }
  }

  @Test
  void aRestoreIsKnownToBeDone() {
    CopyReport again =
        Replication.between(at("standby"), at("restored"), options)
            .asOf(noon(3).plusSeconds(3600))
            .copy();
    assertThat(again).returns(5L, CopyReport::version).returns(0L, CopyReport::filesCopied);
  }

  @Test
  void whatProgramsKeepOutsideATableIsRead() throws IOException {
    Cut cut = Cut.parse(Files.readString(kept("cut.json")));
    assertThat(cut.instant()).isEqualTo(noon(3));
    assertThat(cut.versionOf("orders")).hasValue(4);
    Schema schema = Schema.parse("id long, city string");
    assertThat(Split.fromBytes(Files.readAllBytes(kept("split"))).schema()).isEqualTo(schema);
    assertThat(WriteTask.fromBytes(Files.readAllBytes(kept("task"))).schema()).isEqualTo(schema);
    assertThat(WrittenFiles.fromBytes(Files.readAllBytes(kept("written"))).rowCount()).isOne();
  }
}
