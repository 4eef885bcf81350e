package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A handle that stays open while its table changes roles. */
class ReplicaHandleTest {
  @TempDir Path folder;
  private final StoreSpy spy = new StoreSpy();
  private String here;
  private String there;
  private Table table;

  @BeforeEach
  void failOver() {
    here = folder.resolve("here").toString();
    there = folder.resolve("there").toString();
    table = Table.create(here, define("id int"), TableOptions.defaults().withStores(spy));
    table.write().append(rows("id int", 1));
    Replication.between(here, there).copy();
    Recovery.at(there, TableOptions.defaults()).promote();
  }

  @AfterEach
  void close() {
    table.close();
  }

  private void appendThere(int batches) {
    try (Table primary = Table.open(there)) {
      IntStream.range(0, batches).forEach(i -> primary.write().append(rows("id int", 20 + i)));
    }
  }

  private void resync() {
    Replication.between(there, here).withResync().copy();
  }

  private static List<DataFile> engineFile() {
    return List.of(DataFile.of("engine.parquet", 1, Map.of(), "0".repeat(64)));
  }

  @Test
  void everyKindOfCommitStopsOnceTheTableIsAReplicaAndResumesOnPromotion() throws IOException {
    Transaction begun = table.transaction().setDomain("d", "1");
    resync();
    List<Path> before = stored(Path.of(here));
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> table.appendFiles(engineFile()));
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> table.write().append(rows("id int", 2)));
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> table.write().dryRun().delete(Filter.all()));
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> table.write().set(Map.of("owner", "me")));
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> table.write().execute("UPDATE t SET id = 2"));
    assertFails(ErrorCode.READ_ONLY_REPLICA, begun::commit);
    assertThat(table.latest().version()).isEqualTo(1);
    assertThat(stored(Path.of(here))).isEqualTo(before);

    Recovery.at(here, TableOptions.defaults()).promote();
    table.appendFiles(engineFile());
    spy.takeCalls();
    assertThat(table.appendFiles(engineFile()).version()).isEqualTo(3);
    assertThat(spy.takeCalls()).containsExactly("read", "createIfAbsent", "read");
  }

  @Test
  void theRoleIsSeenInAManifestOfAnySize() {
    TableRoot root = table.context().root();
    Map<Long, ReplicaManifest.RecordedTime> times = new HashMap<>();
    LongStream.range(0, 200)
        .forEach(
            version ->
                times.put(version, new ReplicaManifest.RecordedTime(version, "0".repeat(64))));
    ReplicaManifest large =
        ReplicaManifest.blank(table.latest().state().metadata().id()).withTimes(times);
    large.promotedAt(1).write(root);
    table.appendFiles(engineFile());
    large.following(there, -1, -1).write(root);
    assertFails(ErrorCode.READ_ONLY_REPLICA, () -> table.appendFiles(engineFile()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aCommitAfterAResyncAndAPromotionFollowsTheNewHistory(int commitsThere) throws IOException {
    table.write().append(rows("id int", 2));
    table.write().append(rows("id int", 3));
    Transaction late = table.transaction().application("feed", 1);
    late.read(Filter.eq("id", 3)).forEach(late::remove);
    appendThere(commitsThere);
    resync();
    Recovery.at(here, TableOptions.defaults()).promote();

    long version = table.appendFiles(engineFile()).version();
    assertThat(version).isEqualTo(2 + commitsThere);
    RawLog log = new RawLog(Path.of(here));
    assertThat(log.line(version, 0))
        .contains(Sha256.of(Files.readAllBytes(log.commitFile(version - 1))));
    assertFails(ErrorCode.CONFLICT, late::commit);
  }

  @Test
  void aTransactionOnACommitThatWasSetAsideConflicts() {
    table.write().append(rows("id int", 2));
    Transaction compaction = table.transaction().rearrangesOnly().add(engineFile().get(0));
    compaction.read(Filter.all()).forEach(compaction::remove);
    appendThere(1);
    resync();
    Recovery.at(here, TableOptions.defaults()).promote();
    assertFails(ErrorCode.CONFLICT, compaction::commit);
    assertThat(lines(table)).containsExactly("1", "20");
  }
}
