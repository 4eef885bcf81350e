package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Changes;
import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Spark goes on using a table that Tidelog adopted, copied, cleaned up or expired. */
class LifeCycleTest extends OnSharedTable {
  @Test
  void sparkWritesAnAdoptedTableAndItsSealedTimesSurvive() throws IOException {
    shared.query("CREATE TABLE $t USING delta AS SELECT 1L AS id, 'Oslo' AS city");
    shared.query("INSERT INTO $t VALUES (2, 'Rome')");
    Instant second = shared.table().timeOf(1).timestamp();

    Recovery.at(shared.location()).adopt();
    shared.agree("adopting").spark("DELETE FROM $t WHERE id = 1").holds(2).agreeOnVersion(0);
    shared.sparkCheckpoints();

    Files.setLastModifiedTime(
        shared.root().resolve("_delta_log/00000000000000000001.json"),
        FileTime.from(Instant.EPOCH));
    assertThat(shared.reopen().table().timeOf(1))
        .isEqualTo(new CommitTime(1, second, TimestampSource.SEALED));
  }

  @Test
  void sparkReadsAReplicaAtTheSourcesTimes() {
    shared.query(
        "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.enableChangeDataFeed' = 'true', 'delta.checkpointPolicy' = 'v2') AS SELECT id, 'Oslo' AS city FROM range(1, 4)");
    shared.query("UPDATE $t SET id = 10 WHERE id = 1");
    shared.sparkCheckpoints();
    shared.query("ALTER TABLE $t SET TBLPROPERTIES (" + TIMESTAMPS + ")");
    shared.table().append(in("Rome", 4));

    try (SharedTable replica = new SharedTable(folder.resolve("replica"))) {
      Replication.between(shared.location(), replica.location()).copy();

      replica.agree("the copy").holds(2, 3, 4, 10).agreeOnVersion(0);
      assertThat(replica.history().stream().map(Commit::timestamp))
          .isEqualTo(shared.history().stream().map(Commit::timestamp).toList());
      assertThat(replica.agreeOnChanges(1))
          .containsExactlyInAnyOrderElementsOf(
              Changes.of(shared.table()).fromVersion(1).rows().toList());
      Recovery.at(replica.location()).promote();
      replica.spark("INSERT INTO $t VALUES (5, 'Lima')").holds(2, 3, 4, 5, 10);
    }
  }

  @Test
  void sparkReadsWhatOurCleanupAndVacuumLeave() {
    shared.query(
        "CREATE TABLE $t (id LONG, city STRING) USING delta PARTITIONED BY (city) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.checkpointPolicy' = 'v2', "
            + TIMESTAMPS
            + ")");
    shared.query(
        "INSERT INTO $t SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 'a b%'), (2, 'a b%'), (3, 'Rome')");
    shared.query("DELETE FROM $t WHERE id IN (1, 3)");
    shared.sparkCheckpoints();
    shared.table().append(in("Lima", 4));
    Path removed =
        shared
            .root()
            .resolve(
                shared
                    .table()
                    .atVersion(1)
                    .scan()
                    .where(Filter.eq("city", "Rome"))
                    .files()
                    .findFirst()
                    .orElseThrow()
                    .path());

    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(40));
    try (Table table = Table.open(shared.location(), TableOptions.defaults().withClock(later))) {
      Maintenance.of(table).vacuum();
      Maintenance.of(table).cleanup();
    }

    assertThat(removed).doesNotExist();
    assertThat(shared.logFiles().get(0)).startsWith("00000000000000000002.");
    shared
        .reopen()
        .agree("cleanup and vacuum")
        .holds(2, 4)
        .spark("INSERT INTO $t VALUES (5, 'Rome')")
        .holds(2, 4, 5);
  }

  @Test
  void aPolicyAndAPinOutliveSparksCommitsAndItsVacuum() {
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse("id long, at timestamp")).partitionedBy("day(at)"))
        .close();
    Retention.of(shared.table()).set(RetentionPolicy.keep(30, Granularity.DAY));
    shared.query(
        "INSERT INTO $t (id, at) VALUES (1, TIMESTAMP '2020-01-01 00:00:00'), (2, current_timestamp())");
    Maintenance.of(shared.table()).pin("audit", shared.table().latest());
    shared.query("ALTER TABLE $t SET TBLPROPERTIES ('team' = 'ops')");

    shared.tidelog(table -> Retention.of(table).run()).holds(2).spark("VACUUM $t");

    assertThat(Maintenance.of(shared.table()).atPin("audit").scan().rows().toList()).hasSize(2);
  }
}
