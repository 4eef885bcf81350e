package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.Tables;
import dev.tidelog.history.VersionRange;
import dev.tidelog.history.WriteResult;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.internal.pins.Holds;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.work.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EraseTest {
  private static final String COLUMNS = "id int, email string";
  private static final String SECRET = "aaa-secret";
  private static final Filter REQUEST = Filter.eq("email", SECRET);

  @TempDir Path folder;

  private Path root() {
    return folder.resolve("table");
  }

  /** Without compression, a search of the bytes finds every copy of a value. */
  private static TableDefinition plain() {
    return define(COLUMNS)
        .withProperty("delta.parquet.compression.codec", "uncompressed")
        .withProperty("delta.enableChangeDataFeed", "true")
        .withProperty("delta.enableDeletionVectors", "true");
  }

  private static Table filled(Path root, TableDefinition definition, TableOptions options) {
    Table table = Table.create(root.toString(), definition, options);
    table.append(rows(COLUMNS, 1, SECRET, 2, "b", 3, "c", 4, "d", 5, "e"));
    table.checkpoint();
    return table;
  }

  private Table filled() {
    return filled(root(), plain(), TableOptions.defaults());
  }

  /** Returns the files and folders that hold the value in their name or their bytes. */
  private static List<Path> holding(Path root) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> all = Files.walk(root)) {
      for (Path path : all.toList()) {
        if (path.toString().contains(SECRET)
            || (Files.isRegularFile(path) && Files.readString(path, ISO_8859_1).contains(SECRET))) {
          found.add(root.relativize(path));
        }
      }
    }
    return found;
  }

  private static void assertErased(Path root) throws IOException {
    assertThat(holding(root)).isEmpty();
    try (Table table = Table.open(root.toString())) {
      assertThat(lines(table)).containsExactly("2,b", "3,c", "4,d", "5,e");
    }
    assertThat(Recovery.at(root.toString()).check(Depth.CONTENT).findings())
        .noneMatch(Finding::isError);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theValueLeavesEveryFileAndFolderAsThePreviewSaid(boolean partitioned) throws IOException {
    try (Table table =
        filled(
            root(),
            partitioned
                ? plain().partitionedBy("email").withProperty("delta.checkpointInterval", "1")
                : plain(),
            TableOptions.defaults())) {
      table.write().execute("UPDATE t SET id = 10 WHERE email = '" + SECRET + "'");
      ErasureReport preview = table.write().erasing(REQUEST).preview();
      assertThat(table.latest().version()).isEqualTo(2);
      ErasureReport done = table.write().erasing(REQUEST).commit();
      assertThat(done.givenUp()).hasValue(new VersionRange(0, 3)).isEqualTo(preview.givenUp());
      assertThat(done.rowsDeleted()).isEqualTo(preview.rowsDeleted()).isEqualTo(1);
      assertThat(done.deleted()).containsAll(preview.deleted());
      assertThat(done.failed()).isEmpty();
      assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> table.atVersion(1));
      assertThat(table.write().erasing(REQUEST).commit().outcome())
          .isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
    }
    assertErased(root());
  }

  @Test
  void aFileGoesAlthoughACleanupHasTakenTheCommitsThatNameIt() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = filled(root(), plain(), TableOptions.defaults().withStores(spy))) {
      spy.once(
          "createIfAbsent",
          "3.checkpoint.parquet",
          call -> {
            Object created = call.run();
            deleteLogFiles("[0-2]");
            return created;
          });
      assertThat(table.write().erasing(REQUEST).commit().failed()).isEmpty();
    }
    assertErased(root());
  }

  @Test
  void aCleanupThatTakesTheNewCheckpointIsAConflictAndTheNextRunFinishes() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = filled(root(), plain(), TableOptions.defaults().withStores(spy))) {
      spy.once(
          "openRanges",
          "3.checkpoint.parquet",
          call -> {
            try (Table other = Table.open(root().toString())) {
              other.write().alter().set(Map.of("owner", "another writer")).commit();
              other.checkpoint();
            }
            deleteLogFiles("[0-3]");
            return call.run();
          });
      assertFails(ErrorCode.CONFLICT, () -> table.write().erasing(REQUEST).commit());
      assertThat(table.write().erasing(REQUEST).commit().failed()).isEmpty();
    }
    assertErased(root());
  }

  @Test
  void aRestoreThatBringsTheRowsBackMeanwhileIsAConflictAndTheNextRunFinishes() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = filled(root(), plain(), TableOptions.defaults().withStores(spy));
        Table other = Table.open(root().toString())) {
      // The erasure's first claim does not cover a version that was committed after it began.
      spy.once(
          "replace",
          ".json",
          claim -> {
            other.write().alter().set(Map.of("owner", "another writer")).commit();
            spy.once(
                "delete",
                ".json",
                withdrawal -> {
                  other.write().restore(other.atVersion(2));
                  return withdrawal.run();
                });
            return claim.run();
          });
      assertFails(ErrorCode.CONFLICT, () -> table.write().erasing(REQUEST).commit())
          .hasMessageContaining("Version 5")
          .hasMessageContaining("is a restore");
      assertThat(table.write().erasing(REQUEST).commit().failed()).isEmpty();
    }
    assertErased(root());
  }

  /** Deletes what the log has of the versions that match a pattern for one digit. */
  private void deleteLogFiles(String versions) throws IOException {
    try (Stream<Path> log = Files.list(root().resolve("_delta_log"))) {
      for (Path file :
          log.filter(each -> each.toString().matches(".*0{19}" + versions + "\\..*")).toList()) {
        Files.delete(file);
      }
    }
  }

  @Test
  void anEarlierFormOfARowGoesWithIt() throws IOException {
    try (Table table = filled()) {
      table.write().execute("UPDATE t SET email = 'new' WHERE id = 1");
      table.write().erasing(Filter.eq("email", "new")).commit();
    }
    assertErased(root());
  }

  @Test
  void aRowThatWasDeletedAndVacuumedLeavesTheLogToo() throws IOException {
    try (Table table = filled()) {
      table.delete(REQUEST);
      table.write().compact();
      Maintenance.of(table).vacuum(VacuumWindow.forced(Duration.ZERO));
      assertThat(holding(root())).isNotEmpty().allMatch(path -> path.startsWith("_delta_log"));
      assertThat(table.write().erasing(REQUEST).commit().rowsDeleted()).isZero();
    }
    assertErased(root());
  }

  @Test
  void aValueThatOnlyAPredicateHoldsIsFound() throws IOException {
    try (Table table = Table.create(root().toString(), plain())) {
      table.append(rows(COLUMNS, 2, "b", 3, "c", 4, "d", 5, "e", 6, "f"));
      table.delete(Filter.in("email", "f", SECRET));
      assertThat(table.write().erasing(REQUEST).commit().givenUp()).isPresent();
    }
    assertErased(root());
  }

  @Test
  void aValueThatWasNeverThereCostsNoHistory() {
    try (Table table = filled()) {
      table.delete(Filter.eq("id", 5));
      Maintenance.of(table).pin("audit", table.atVersion(1));
      ErasureReport report = table.write().erasing(Filter.eq("email", "bb")).commit();
      assertThat(report.outcome()).isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
      assertThat(report.earliestVersion()).isZero();
    }
  }

  @Test
  void aPinOrAHoldStopsItBeforeAnythingChanges() {
    try (Table table = filled()) {
      Operation<ErasureReport> erasing = table.write().erasing(REQUEST);
      Holds.during(
          table.context(),
          1,
          () ->
              Stream.<Runnable>of(erasing::preview, erasing::commit)
                  .map(
                      run ->
                          assertFails(ErrorCode.CONFLICT, run::run)
                              .hasMessageContaining("holds version 1"))
                  .toList());
      Maintenance.of(table).pin("audit", table.atVersion(1));
      assertFails(ErrorCode.UNSAFE_OPERATION, erasing::preview).hasMessageContaining("'audit'");
      assertFails(ErrorCode.UNSAFE_OPERATION, erasing::commit).hasMessageContaining("'audit'");
      assertThat(table.latest().version()).isEqualTo(2);
    }
  }

  @Test
  void straysGoOnlyIfTheyMayHoldTheRows() throws IOException {
    try (Table table = filled()) {
      Path data = Tables.stored(root()).get(0);
      Files.copy(data, root().resolve("copy.parquet"));
      Files.writeString(root().resolve("part-" + new UUID(1, 1) + ".parquet"), "PAR1 " + SECRET);
      Files.writeString(root().resolve("notes.txt"), "mine");
      Path fork =
          Files.createDirectories(root().resolve("_tidelog/forks/20250601T000000Z-1/_delta_log"))
              .getParent();
      Files.copy(data, fork.resolve(data.getFileName()));
      Files.copy(new RawLog(root()).commitFile(1), new RawLog(fork).commitFile(1));
      ParquetFiles.write(rows(COLUMNS, 9, "z"), fork.resolve("other.parquet"));
      Path unrelated = Files.copy(new RawLog(root()).commitFile(0), new RawLog(fork).commitFile(0));
      assertThat(table.write().erasing(REQUEST).commit().unexamined()).containsExactly("notes.txt");
      assertThat(List.of(unrelated, root().resolve("notes.txt"), fork.resolve("other.parquet")))
          .allMatch(Files::exists);
    }
    assertErased(root());
  }

  @Test
  void aWriteInFlightWhoseFileIsErasedDoesNotCommit() throws IOException {
    try (Table table = filled();
        Table other = Table.open(root().toString())) {
      Transaction slow = other.transaction();
      Files.copy(Tables.stored(root()).get(0), root().resolve("slow.parquet"));
      slow.add(slow.inspect("slow.parquet", Map.of()));
      table.write().erasing(REQUEST).commit();
      assertFails(ErrorCode.CONFLICT, slow::commit);
    }
    assertErased(root());
  }

  @Test
  void aRunThatDiesAtAnyCallIsFinishedByTheNextAndThenSkipped() throws IOException {
    Path original = folder.resolve("original");
    filled(original, plain().partitionedBy("email"), TableOptions.defaults()).close();
    AtomicInteger crashes = new AtomicInteger();
    for (int call = 0; call == crashes.get() * 5; call += 5) {
      Path root = folder.resolve("run-" + call);
      try (Stream<Path> all = Files.walk(original)) {
        for (Path path : all.toList()) {
          Files.copy(path, root.resolve(original.relativize(path)));
        }
      }
      StoreSpy spy = new StoreSpy();
      AtomicBoolean died = new AtomicBoolean();
      try (Table table = Table.open(root.toString(), TableOptions.defaults().withStores(spy))) {
        spy.beforeCall(
            call,
            () -> {
              if (died.compareAndSet(false, true)) {
                crashes.incrementAndGet();
              }
              throw new IllegalStateException("dies");
            });
        table.write().application("legal", 1).erasing(REQUEST).commit();
      } catch (IllegalStateException | TidelogException failure) {
        assertThat(died).as("%s", failure).isTrue();
      }
      try (Table table = Table.open(root.toString())) {
        table.write().application("legal", 1).erasing(REQUEST).commit();
        assertThat(table.write().application("legal", 1).erasing(Filter.all()).commit().outcome())
            .isEqualTo(WriteResult.Outcome.ALREADY_WRITTEN);
      }
      assertErased(root);
    }
    assertThat(crashes.get()).isGreaterThan(10);
  }

  @Test
  void aReplicaRefusesToEraseAndLosesTheValueByPruning() throws IOException {
    Path replica = folder.resolve("replica");
    Replication replication = Replication.between(root().toString(), replica.toString());
    try (Table table = filled(root(), plain().partitionedBy("email"), TableOptions.defaults())) {
      replication.copy();
      try (Table copy = Table.open(replica.toString())) {
        assertFails(ErrorCode.READ_ONLY_REPLICA, () -> copy.write().erasing(REQUEST).commit());
      }
      table.write().erasing(REQUEST).commit();
    }
    replication.copy();
    assertThat(holding(replica)).isNotEmpty();
    replication.withPrune().copy();
    assertThat(replication.verify(Depth.CONTENT).isOk()).isTrue();
    assertErased(replica);
  }

  @Test
  void anAppendOnlyReplicaLosesTheValueAfterItsOwnDelay() throws IOException {
    Path replica = folder.resolve("replica");
    ManualClock clock = new ManualClock(RawLog.T0);
    TableOptions options = TableOptions.defaults().withClock(clock);
    Replication replication =
        Replication.between(root().toString(), replica.toString(), options).withAppendOnly();
    try (Table table = filled(root(), plain().partitionedBy("email"), options)) {
      replication.copy();
      table.write().erasing(REQUEST).commit();
    }
    replication.withPruneAfter(Duration.ofSeconds(1)).copy();
    assertThat(holding(replica)).isNotEmpty();
    clock.set(clock.instant().plusSeconds(2));
    replication.withPruneAfter(Duration.ofSeconds(1)).copy();
    assertErased(replica);
  }

  @Test
  void aFollowersHoldStopsItUntilThatIsReleasedOrHasExpired() throws IOException {
    ManualClock clock = new ManualClock(RawLog.T0);
    try (Table table = filled(root(), plain(), TableOptions.defaults().withClock(clock))) {
      for (String name : List.of("search", "stale")) {
        TableFollower follower =
            TableFollower.of(table).holding(name, Duration.ofDays(name.equals("stale") ? 1 : 7));
        follower.acknowledge(follower.poll().orElseThrow().cursor());
      }
      clock.set(clock.instant().plus(Duration.ofDays(2)));
      Operation<ErasureReport> erasing = table.write().erasing(REQUEST);
      assertFails(ErrorCode.UNSAFE_OPERATION, erasing::preview)
          .hasMessageContaining("'search' (version 1)");
      assertFails(ErrorCode.UNSAFE_OPERATION, erasing::commit)
          .hasMessageContaining("'search'")
          .hasMessageNotContaining("stale");
      assertThat(table.latest().version()).isEqualTo(1);
      TableFollower.release(table, "search");
      erasing.commit();
    }
    assertErased(root());
  }

  @Test
  void aPinFromItsTimeAsAReplicaStopsIt() throws IOException {
    Path replica = folder.resolve("replica");
    filled().close();
    Replication.between(root().toString(), replica.toString()).copy();
    try (Table table = Table.open(replica.toString())) {
      Maintenance.of(table).pin("audit", table.atVersion(1));
    }
    Recovery.at(replica.toString()).promote();
    try (Table table = Table.open(replica.toString())) {
      assertFails(ErrorCode.UNSAFE_OPERATION, table.write().erasing(REQUEST)::commit)
          .hasMessageContaining("'audit'");
      Maintenance.of(table).unpin("audit");
      table.write().erasing(REQUEST).commit();
    }
    assertErased(replica);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noManifestOrEmptyFolderSpellsTheValue(boolean keptUpToDate) throws IOException {
    String manifests = "delta.compatibility.symlinkFormatManifest.enabled";
    try (Table table =
        filled(
            root(),
            define(COLUMNS).partitionedBy("email").withProperty(manifests, "true"),
            TableOptions.defaults())) {
      table.write().alter().set(Map.of(manifests, Boolean.toString(keptUpToDate))).commit();
      // As another engine's vacuum leaves it.
      Files.createDirectories(root().resolve("_change_data/email=" + SECRET));
      table.write().erasing(REQUEST).commit();
    }
    assertThat(root().resolve("_symlink_format_manifest/email=b/manifest")).exists();
    assertErased(root());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noDictionaryOrStatisticOfARewrittenFileKeepsTheValue(boolean deletedFirst)
      throws IOException {
    try (Table table =
        Table.create(
            root().toString(),
            plain()
                .withProperty("delta.enableDeletionVectors", "false")
                .withProperty("delta.checkpointPolicy", "v2"))) {
      table.append(
          rows(
              COLUMNS,
              IntStream.range(0, 20_000)
                  .boxed()
                  .flatMap(id -> Stream.<Object>of(id, id % 1000 == 7 ? SECRET : "m" + id % 5))
                  .toArray()));
      table.checkpoint();
      if (deletedFirst) {
        table.delete(REQUEST);
      }
      table.write().erasing(REQUEST).commit();
      assertThat(lines(table)).hasSize(19_980);
    }
    assertThat(holding(root())).isEmpty();
  }
}
