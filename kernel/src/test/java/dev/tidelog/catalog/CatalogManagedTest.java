package dev.tidelog.catalog;

import static dev.tidelog.catalog.MemoryCatalog.commitFile;
import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Changes;
import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Write;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.Tables;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimeBound;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogManagedTest {
  private static final String NAME = "orders";

  @TempDir Path folder;
  private final StoreSpy stores = new StoreSpy();
  private MemoryCatalog catalog;
  private TableOptions options;
  private Table table;
  private Path root;
  private String replica;

  @BeforeEach
  void create() {
    catalog = new MemoryCatalog(folder);
    options = TableOptions.defaults().withCatalog(catalog).withStores(stores);
    table = Table.create(NAME, define("id long"), options);
    root = Path.of(table.location());
    replica = folder.resolve("replica").toString();
    append(1);
  }

  @AfterEach
  void close() {
    table.close();
  }

  private Commit append(long id) {
    return table.append(rows("id long", id));
  }

  /** Appends as a writer does that dies between ratifying and publishing. */
  private Commit appendUnpublished(long id) {
    long firstUnpublished =
        LongStream.iterate(0, v -> v + 1)
            .filter(v -> !Files.exists(commitFile(root, v)))
            .findFirst()
            .orElseThrow();
    stores.once(
        "createIfAbsent",
        commitFile(root, firstUnpublished).getFileName().toString(),
        call -> {
          throw new IOException("gone");
        });
    Commit commit = append(id);
    assertThat(commitFile(root, commit.version())).doesNotExist();
    return commit;
  }

  @Test
  void readsAndTimesReachCommitsThatAreNotPublished() {
    try (Table warm = Table.open(NAME, options)) {
      assertThat(lines(warm)).containsExactly("1");
      Commit second = appendUnpublished(2);
      appendUnpublished(3);
      try (Table cold = Table.open(NAME, options)) {
        for (Table reader : List.of(warm, cold)) {
          assertThat(lines(reader)).containsExactly("1", "2", "3");
          assertThat(lines(reader.asOf(second.timestamp()).scan().rows()))
              .containsExactly("1", "2");
          assertThat(reader.history().map(Commit::version)).containsExactly(3L, 2L, 1L, 0L);
          assertThat(Changes.of(reader).fromVersion(2).rows().toList()).hasSize(2);
        }
      }
    }
    assertThat(Recovery.at(NAME, options).check(Depth.CONTENT).findings()).isEmpty();
  }

  @Test
  void theNextWriterPublishesWhatAnotherLeft() {
    appendUnpublished(2);
    try (Table other = Table.open(NAME, options)) {
      other.append(rows("id long", 3L));
    }
    assertThat(commitFile(root, 2)).exists();
    assertThat(catalog.open(NAME).ratified()).isEqualTo(new CatalogTable.Ratified(3, Map.of()));
  }

  @Test
  void aFullCatalogIsEmptiedByPublishing() {
    for (int i = 0; i < MemoryCatalog.MAX_UNPUBLISHED; i++) {
      appendUnpublished(2);
    }
    assertThat(append(3).version()).isEqualTo(MemoryCatalog.MAX_UNPUBLISHED + 2);
  }

  @Test
  void aCheckpointWaitsForItsCommitToBePublished() {
    appendUnpublished(2);
    assertThat(table.checkpoint()).isEqualTo(2);
    assertThat(commitFile(root, 2)).exists();
  }

  @Test
  void aFileWrittenPastTheCatalogIsIgnoredAndNeverReportedAsPublished() throws IOException {
    Files.writeString(
        commitFile(root, 2), "{\"commitInfo\":{\"inCommitTimestamp\":9999999999999}}\n");
    try (Table cold = Table.open(NAME, options)) {
      assertThat(cold.latest().version()).isEqualTo(1);
      assertThat(table.latest().version()).isEqualTo(1);
      assertThat(append(2).version()).isEqualTo(2);
      assertThat(lines(cold)).containsExactly("1", "2");
    }
    assertThat(catalog.open(NAME).ratified().staged()).containsOnlyKeys(2L);
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUEST_LOST", "REPLY_LOST", "DELAYED", "SENT_TWICE"})
  void aLostReplyIsOneCommit(MemoryCatalog.Fault fault) {
    Iterator<MemoryCatalog.Fault> once = List.of(fault).iterator();
    catalog.faults = () -> once.hasNext() ? once.next() : MemoryCatalog.Fault.NONE;
    assertThat(append(2).version()).isEqualTo(2);
    assertThat(lines(table)).containsExactly("1", "2");
  }

  @Test
  void aRefusalIsCertainAndLeavesNoFile() throws IOException {
    List<Path> before = Tables.stored(root);
    catalog.faults = () -> MemoryCatalog.Fault.REFUSED;
    assertFails(ErrorCode.STORAGE_FAILURE, () -> append(2))
        .hasMessageContaining("Permission denied");
    assertThat(Tables.stored(root)).isEqualTo(before);
    assertThat(root.resolve("_delta_log/_staged_commits").toFile().list()).hasSize(1);
  }

  @Test
  void byLocationOnlyThePublishedHistoryIsShown() {
    appendUnpublished(2);
    String location = root.toString();
    try (Table plain = Table.open(location)) {
      assertThat(plain.history().map(Commit::version)).containsExactly(1L, 0L);
      List<Runnable> refused =
          List.of(
              plain::latest,
              () -> plain.atVersion(0),
              plain::checkpoint,
              () -> plain.resolve(Instant.MAX, TimeBound.AT_OR_BEFORE_OR_LATEST),
              () -> plain.append(rows("id long", 9L)),
              () -> plain.write().set(Map.of("a", "b")),
              () -> Changes.of(plain).rows(),
              Maintenance.of(plain)::freshness,
              Maintenance.of(plain)::vacuum,
              Maintenance.of(plain)::cleanup,
              Maintenance.of(plain)::maintain,
              Recovery.at(location)::undoAdoption);
      refused.forEach(
          call ->
              assertFails(ErrorCode.UNSUPPORTED_FEATURE, call::run)
                  .hasMessageContaining("catalogManaged"));
    }
    Replication replication = Replication.between(location, replica);
    CopyReport copy = replication.copy();
    assertThat(copy.version()).isEqualTo(1);
    for (List<Finding> findings :
        List.of(
            copy.warnings(),
            replication.copy().warnings(),
            replication.verify(Depth.CONTENT).findings(),
            Recovery.at(location).check(Depth.CONTENT).findings())) {
      assertThat(findings)
          .singleElement()
          .satisfies(
              finding -> {
                assertThat(finding.code()).isEqualTo(FindingCode.COMMITS_UNSEEN);
                assertThat(finding.isError()).isFalse();
              });
    }
    assertThat(Recovery.at(location).promote()).isEqualTo(1);
    assertThat(commitFile(root, 2)).doesNotExist();
  }

  @Test
  void maintenanceIsLeftToTheCatalogExceptForCheckpoints() {
    table
        .write()
        .set(
            Map.of(
                "delta.autoOptimize.autoCompact",
                "true",
                "delta.checkpointInterval",
                "5",
                "delta.logRetentionDuration",
                "interval 1 days"));
    ManualClock later = new ManualClock(table.timeOf(2).timestamp().plus(Duration.ofDays(40)));
    try (Table old = Table.open(NAME, options.withClock(later))) {
      LongStream.range(2, 55).forEach(id -> old.append(rows("id long", id)));
      Maintenance maintenance = Maintenance.of(old);
      List.<Runnable>of(maintenance::vacuum, maintenance::cleanup, old.write()::compact)
          .forEach(
              call ->
                  assertFails(ErrorCode.UNSUPPORTED_FEATURE, call::run)
                      .hasMessageContaining("catalog"));
      assertThat(maintenance.maintain().cleanup()).isEmpty();
    }
    assertThat(Tables.files(table)).hasSize(54);
    assertThat(table.earliestVersion()).isZero();
  }

  @Test
  void noCommitTakesATableIntoOrOutOfACatalog() {
    assertFails(ErrorCode.UNSUPPORTED_FEATURE, Recovery.at(NAME, options)::undoAdoption);
    assertFails(
        ErrorCode.UNSUPPORTED_FEATURE,
        () -> table.write().set(Map.of("delta.enableInCommitTimestamps", "false")));
    try (Table plain = Table.create(replica, define("id long"), options)) {
      assertFails(
          ErrorCode.UNSUPPORTED_FEATURE,
          () -> plain.write().set(Map.of("delta.feature.catalogManaged", "supported")));
    }
    assertThat(
            Write.toNewTable("filled", define("id long"), options)
                .append(rows("id long", 1L))
                .version())
        .isZero();
    assertFails(
        ErrorCode.INVALID_INPUT,
        () ->
            Table.create(
                "other",
                define("id long").withProperty("delta.checkpointPolicy", "classic"),
                options));
  }

  @Test
  void aCopyHasTheRatifiedCommitsAndAPromotedOneNeedsNoCatalog() throws IOException {
    appendUnpublished(2);
    Replication replication = Replication.between(NAME, replica, options);
    assertThat(replication.plan().bytesCopied()).isEqualTo(replication.copy().bytesCopied());
    assertThat(replication.verify(Depth.CONTENT).findings()).isEmpty();
    assertThat(commitFile(root, 2)).doesNotExist();
    // By location the source seems to lack a version, which must not cost the replica that version.
    assertFails(
        ErrorCode.REPLICA_DIVERGED,
        Replication.between(root.toString(), replica).withResync()::copy);

    assertThat(Recovery.at(replica).promote()).isEqualTo(3);
    assertThat(Recovery.at(replica).promote()).isEqualTo(3);
    assertThat(Files.readAllLines(commitFile(Path.of(replica), 3)))
        .filteredOn(line -> line.startsWith("{\"protocol\""))
        .singleElement()
        .asString()
        .doesNotContain("catalogManaged");
    try (Table own = Table.open(replica)) {
      own.append(rows("id long", 3L));
      assertThat(lines(own)).containsExactly("1", "2", "3");
      own.write().restore(own.atVersion(1));
      assertThat(lines(own)).containsExactly("1");
      assertThat(own.latest().properties()).doesNotContainKey("io.unitycatalog.tableId");
      Maintenance.of(own).maintain();
    }
    assertThat(Recovery.at(replica).check(Depth.CONTENT).findings()).isEmpty();
  }

  @Test
  void aPromotionThatDiedBeforeItsCommitIsFinishedByTheNext() {
    Replication.between(NAME, replica, options).copy();
    stores.once(
        "createIfAbsent",
        "2.json",
        call -> {
          throw new IOException("gone");
        });
    assertFails(ErrorCode.STORAGE_FAILURE, Recovery.at(replica, options)::promote);
    assertThat(Recovery.at(replica).promote()).isEqualTo(2);
  }

  @Test
  void neitherAFailBackNorARepairWritesPastTheCatalog() {
    Replication.between(NAME, replica, options).copy();
    Recovery.at(replica).promote();
    for (String target : List.of(NAME, root.toString())) {
      assertFails(
          ErrorCode.UNSAFE_OPERATION,
          Replication.between(replica, target, options).withResync().withPrune()::copy);
      Recovery.at(target, options).repairFrom(replica, Depth.CONTENT);
    }
    assertThat(commitFile(root, 2)).doesNotExist();
    assertThat(append(2).version()).isEqualTo(2);
  }
}
