package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** Each engine reads and builds on the other's checkpoints and checksum files. */
class CheckpointsTest extends OnSharedTable {
  @ParameterizedTest
  @ValueSource(strings = {"classic", "v2"})
  void eachReadsTheOthersCheckpointWithoutTheCommitsBeforeIt(String policy) throws IOException {
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse("id long, city string"))
                .partitionedBy("city")
                .withProperty("delta.checkpointPolicy", policy))
        .close();
    Table table = shared.table();
    table.write().application("job", 3).append(in("Oslo", 1, 2));
    table.append(in(null, 3));
    table.delete(Filter.eq("id", 1));
    dropTheLogBefore(table.checkpoint());
    shared.agree("our checkpoint").holds(2, 3);
    assertThat(shared.sparkSnapshot().tombstones().count()).isEqualTo(1);
    assertThat(shared.sparkSnapshot().transactions().apply("job")).isEqualTo(3L);

    shared.query("INSERT INTO $t VALUES (4, 'Rome')");
    shared.sparkCheckpoints();
    dropTheLogBefore(4);
    assertThat(shared.table().latest().scan().files().filter(file -> file.sha256().isPresent()))
        .hasSize(2);
    shared.table().delete(Filter.isNull("city"));
    dropTheLogBefore(shared.table().checkpoint());

    shared.agree("our checkpoint on top of Spark's").holds(2, 4);
    assertThat(shared.sparkSnapshot().tombstones().count()).isEqualTo(2);
    assertThat(shared.table().latest().applicationVersion("job")).hasValue(3);
  }

  @Test
  void sparkFindsOurChecksumFileTrue() {
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse("id long, city string"))
                .withProperty("delta.enableRowTracking", "true"))
        .close();
    shared.table().write().application("job", 1).append(in("Oslo", 1, 2));
    shared.table().delete(Filter.eq("id", 1));
    shared.table().checkpoint();
    Instant committed = shared.table().timeOf(2).timestamp();
    shared.reopen();

    var snapshot = shared.sparkSnapshot();
    assertThat(snapshot.checksumOpt().get().inCommitTimestampOpt())
        .isEqualTo(Option.apply(committed.toEpochMilli()));
    assertThat(snapshot.validateChecksum(scala.collection.immutable.Map$.MODULE$.empty())).isTrue();
    // Spark derives its next checksum from ours.
    shared.spark("INSERT INTO $t VALUES (3, 'Rome')").reopen();
    assertThat(
            shared
                .sparkSnapshot()
                .validateChecksum(scala.collection.immutable.Map$.MODULE$.empty()))
        .isTrue();
  }

  private void dropTheLogBefore(long version) throws IOException {
    shared.reopen();
    for (String name : shared.logFiles()) {
      if (name.matches("\\d{20}\\..*")
          && (Long.parseLong(name.substring(0, 20)) < version || name.endsWith(".crc"))) {
        Files.delete(shared.root().resolve("_delta_log").resolve(name));
      }
    }
  }
}
