package dev.tidelog.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.DataFile;
import dev.tidelog.Maintenance;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules about the order of steps, which a finished table no longer shows. */
class OrderOfWritesTest {
  private static final Schema IDS = Schema.parse("id long");

  private final StoreJournal journal = new StoreJournal();
  private final TableOptions watched = TableOptions.defaults().withStores(journal);

  @TempDir Path folder;
  private String source;

  @BeforeEach
  void writeTwelveVersions() {
    source = folder.resolve("source").toString();
    try (Table table = Table.create(source, IDS)) {
      LongStream.range(1, 12).forEach(id -> table.append(List.of(Row.of(IDS, id))));
      table.checkpoint();
    }
  }

  @Test
  @Covers("CLEANUP-6")
  void cleanupDeletesCommitsOldestFirst() {
    try (Table table =
        Table.open(
            source, watched.withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(40))))) {
      Maintenance.of(table).cleanup();
    }

    assertThat(journal.deleted().stream().filter(OrderOfWritesTest::isCommit))
        .hasSize(11)
        .isSorted();
  }

  @Test
  @Covers("REPLICA-7")
  void commitsReachAReplicaInOrderAndAfterTheirFiles() {
    Replication.between(source, folder.resolve("replica").toString(), watched).copy();

    List<StoreJournal.Published> commits =
        journal.published().stream().filter(file -> isCommit(file.path())).toList();
    assertThat(commits.stream().map(StoreJournal.Published::path)).hasSize(12).isSorted();
    try (Table table = Table.open(source)) {
      for (int version = 0; version < commits.size(); version++) {
        assertThat(commits.get(version).beside())
            .containsAll(table.atVersion(version).scan().files().map(DataFile::path).toList());
      }
    }
  }

  private static boolean isCommit(String path) {
    return path.matches("_delta_log/\\d{20}\\.json");
  }
}
