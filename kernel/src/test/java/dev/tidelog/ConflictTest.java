package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.ENABLED;
import static dev.tidelog.fixture.RawLog.STAMPED;
import static dev.tidelog.fixture.RawLog.add;
import static dev.tidelog.fixture.RawLog.file;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static dev.tidelog.fixture.RawLog.remove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ConflictException.Kind;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConflictTest {
  @TempDir Path folder;
  private RawLog log;
  private Table table;

  private void start(String properties) throws IOException {
    log =
        new RawLog(folder)
            .commit(
                0,
                info(0),
                STAMPED.replace("['in", "['domainMetadata','appendOnly','in"),
                metadata(ENABLED + properties),
                add("a"));
    table = log.open();
  }

  @AfterEach
  void close() {
    table.close();
  }

  private Transaction reading(String partition) {
    Transaction transaction = table.transaction();
    assertThat(transaction.read(Filter.eq("part", partition)))
        .hasSize(partition.equals("a") ? 1 : 0);
    return transaction;
  }

  private Transaction deleting() {
    Transaction transaction = table.transaction();
    transaction.read(Filter.eq("part", "a")).forEach(transaction::remove);
    return transaction;
  }

  private void assertConflict(Transaction transaction, Kind kind, long winner) {
    long latest = table.latest().version();
    assertThatThrownBy(transaction::commit)
        .isInstanceOfSatisfying(
            ConflictException.class,
            e -> assertThat(List.of(e.kind(), e.winningVersion())).containsExactly(kind, winner));
    assertThat(table.latest().version()).isEqualTo(latest);
  }

  private static long version(Transaction transaction) {
    return transaction.commit().orElseThrow().version();
  }

  @Test
  void anAppendConflictsOnlyWithThoseWhoReadItsPartition() throws IOException {
    start("");
    Transaction same = reading("a").add(file("x", "a"));
    Transaction disjoint = reading("c").add(file("y", "c"));
    Transaction blind = table.transaction().add(file("z", "a"));
    table.appendFiles(List.of(file("b1", "b")));
    table.appendFiles(List.of(file("a2", "a")));
    assertConflict(same, Kind.CONCURRENT_APPEND, 2);
    assertThat(List.of(version(disjoint), version(blind))).containsExactly(3L, 4L);
  }

  @Test
  void writeSerializableLetsOnlyBlindAppendsPass() throws IOException {
    start(",'delta.isolationLevel':'WriteSerializable'");
    Transaction first = reading("a").add(file("x", "a"));
    Transaction second = deleting();
    table.appendFiles(List.of(file("blind", "a")));
    assertThat(version(first)).isEqualTo(2);
    assertConflict(second, Kind.CONCURRENT_APPEND, 2);
  }

  @Test
  void aCompactionPassesAnAppend() throws IOException {
    start("");
    Transaction compaction = deleting().add(file("big", "a")).rearrangesOnly();
    table.appendFiles(List.of(file("new", "a")));
    assertThat(version(compaction)).isEqualTo(2);
  }

  @Test
  void aRemovalConflictsWithWhoeverReadOrRemovesTheFile() throws IOException {
    start("");
    Transaction reader = reading("a").add(file("x", "b"));
    Transaction remover = deleting();
    log.commit(1, info(1), remove("file:" + folder + "/a"));
    assertConflict(reader, Kind.REMOVED_WHAT_WAS_READ, 1);
    assertConflict(remover, Kind.REMOVED_TWICE, 1);
  }

  @Test
  void aBlindAppendPassesOurOwnPropertiesButNoOtherMetadata() throws IOException {
    start("");
    Transaction early = table.transaction().add(file("x", "a"));
    Transaction late = table.transaction().add(file("y", "a"));
    log.commit(1, info(1), metadata(ENABLED + ",'tidelog.note':'1'"));
    assertThat(version(early)).isEqualTo(2);
    log.commit(3, info(9), metadata(ENABLED + ",'owner':'me'"));
    assertConflict(late, Kind.METADATA_CHANGED, 3);
  }

  @Test
  void aProtocolChangeConflictsWithEverything() throws IOException {
    start("");
    Transaction blind = table.transaction().add(file("x", "a"));
    log.commit(
        1, info(1), STAMPED.replace("['in", "['domainMetadata','appendOnly','changeDataFeed','in"));
    assertConflict(blind, Kind.PROTOCOL_CHANGED, 1);
  }

  @Test
  void onlyTheSameDomainConflicts() throws IOException {
    start("");
    Transaction same = table.transaction().setDomain("d", "2");
    Transaction other = table.transaction().setDomain("e", "3");
    assertThat(version(table.transaction().setDomain("d", "1"))).isEqualTo(1);
    assertConflict(same, Kind.SAME_DOMAIN, 1);
    assertThat(version(other)).isEqualTo(2);
    assertFails(
        ErrorCode.INVALID_INPUT, () -> table.transaction().setDomain("delta.rowTracking", ""));
  }

  @Test
  void aRaceForOneApplicationIdConflictsAndARepeatWritesNothing() throws IOException {
    start("");
    Transaction racing = table.transaction().add(file("x", "a")).application("job", 1);
    log.commit(1, info(1), add("y"), "{'txn':{'appId':'job','version':1}}");
    assertThatThrownBy(racing::commit)
        .isInstanceOfSatisfying(
            ConflictException.class, e -> assertThat(e.kind()).isEqualTo(Kind.SAME_APPLICATION));
    assertThat(table.transaction().add(file("x", "a")).application("job", 1).commit()).isEmpty();
    assertThat(version(table.transaction().add(file("x", "a")).application("job", 2))).isEqualTo(2);
  }

  @Test
  void aRivalForOneApplicationIdConflictsEvenIfTheHandleHasSeenIt() throws IOException {
    start("");
    Transaction racing = table.transaction().add(file("x", "a")).application("job", 5);
    log.commit(1, info(1), add("y"), "{'txn':{'appId':'job','version':4}}");
    assertThat(table.latest().version()).isEqualTo(1);
    assertThatThrownBy(racing::commit)
        .isInstanceOfSatisfying(
            ConflictException.class, e -> assertThat(e.kind()).isEqualTo(Kind.SAME_APPLICATION));
  }

  @Test
  void anAppendOnlyTableKeepsItsRows() throws IOException {
    start(",'delta.appendOnly':'true'");
    assertFails(ErrorCode.INVALID_INPUT, deleting()::commit).hasMessageContaining("appendOnly");
  }

  @Test
  void aFileOfAnotherTableIsNeitherAddedNorRemoved(@TempDir Path elsewhere) throws IOException {
    start("");
    try (Table other = Table.create(elsewhere.toString(), table.latest().schema())) {
      DataFile foreign = table.transaction().read(Filter.all()).get(0);

      assertFails(ErrorCode.INVALID_INPUT, () -> other.transaction().add(foreign));
      assertFails(ErrorCode.INVALID_INPUT, () -> other.transaction().remove(foreign));
    }
  }

  @Test
  void aRemovedDomainIsGoneFromLaterVersionsOnly() throws IOException {
    start("");
    version(table.transaction().setDomain("d", "1"));
    version(table.transaction().removeDomain("d"));

    assertThat(table.latest().domain("d")).isEmpty();
    assertThat(table.atVersion(1).domain("d")).hasValue("1");
  }
}
