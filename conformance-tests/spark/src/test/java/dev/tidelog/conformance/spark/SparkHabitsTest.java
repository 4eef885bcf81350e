package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

/** Tidelog writes tables that Spark cloned, converted, downgraded, merged into or streams from. */
class SparkHabitsTest extends OnSharedTable {
  @Test
  void writingAShallowCloneLeavesItsSourceAlone() {
    shared.query(
        "CREATE TABLE $t USING delta PARTITIONED BY (city) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', "
            + TIMESTAMPS
            + ") AS SELECT id, 'a b%' AS city FROM range(1, 5)");
    shared.query("DELETE FROM $t WHERE id = 1");

    try (SharedTable clone = new SharedTable(folder.resolve("clone"))) {
      clone
          .spark("CREATE TABLE $t SHALLOW CLONE delta.`" + shared.location() + "`")
          .tidelog(
              table -> {
                table.delete(Filter.eq("id", 2));
                table.checkpoint();
              })
          .holds(3, 4)
          .reopen()
          .tidelog(table -> table.write().restore(table.atVersion(0)))
          .holds(2, 3, 4);
    }
    shared.holds(2, 3, 4);
  }

  @Test
  void convertedParquetWithoutStatisticsTakesRowTracking() {
    shared
        .frame("SELECT id, 'x:y' AS city FROM range(1, 4)")
        .write()
        .partitionBy("city")
        .parquet(shared.location());
    shared.query(
        "CONVERT TO DELTA parquet.`"
            + shared.location()
            + "` NO STATISTICS PARTITIONED BY (city STRING)");

    shared
        .tidelog(
            table -> {
              table.write().set(Map.of("delta.enableRowTracking", "true"));
              table.delete(Filter.eq("id", 1));
            })
        .holds(2, 3);

    assertThat(shared.query("SELECT _metadata.row_id FROM $t"))
        .containsExactlyInAnyOrder(List.of(1L), List.of(2L));
  }

  @Test
  void aTableThatDroppedAFeatureStaysWritable() {
    shared.query(
        "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', "
            + TIMESTAMPS
            + ") AS SELECT id, 'Oslo' AS city FROM range(1, 4)");
    shared.query("DELETE FROM $t WHERE id = 1");

    shared
        .spark("ALTER TABLE $t DROP FEATURE deletionVectors")
        .tidelog(
            table -> {
              table.delete(Filter.eq("id", 2));
              table.checkpoint();
            })
        .holds(3)
        .reopen()
        // The restored version has a deletion vector, so the feature must come back with it.
        .tidelog(table -> table.write().restore(table.atVersion(1)))
        .holds(2, 3);

    assertThat(shared.table().latest().features())
        .contains("deletionVectors", "checkpointProtection");
  }

  @Test
  void timesComeFromMtimesOnceSparkTurnsTimestampsOff() {
    shared.query(
        "CREATE TABLE $t USING delta TBLPROPERTIES ("
            + TIMESTAMPS
            + ") AS SELECT 1L AS id, 'Oslo' AS city");

    shared
        .tidelog(table -> table.append(in("Rome", 2)))
        .spark("ALTER TABLE $t SET TBLPROPERTIES ('delta.enableInCommitTimestamps' = 'false')")
        .tidelog(table -> table.write().set(Map.of("delta.enableInCommitTimestamps", "true")));

    assertThat(shared.history())
        .extracting(commit -> commit.timestampSource().toString())
        .containsExactly("in-commit", "file-time", "file-time", "file-time");
  }

  @Test
  void replaceAndRestoreKeepMappingAndRowIdsSound() {
    shared.query(
        """
        CREATE TABLE $t (id LONG, city STRING) USING delta CLUSTER BY (city) TBLPROPERTIES (
          'delta.columnMapping.mode' = 'id', 'delta.enableRowTracking' = 'true',
          'delta.enableDeletionVectors' = 'true', 'delta.enableChangeDataFeed' = 'true')
        """);
    shared.table().append(in("Oslo", 1, 2, 3));
    shared.query(
        "MERGE INTO $t t USING (SELECT id FROM range(3, 5)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET city = 'Rome' WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)");
    assertThat(shared.agreeOnChanges(2)).hasSize(3);
    List<Object> ids = shared.query("SELECT id, _metadata.row_id FROM $t");

    shared
        .tidelog(
            table ->
                table
                    .write()
                    .replace(
                        TableDefinition.of(Schema.parse("id long, n int")).clusteredBy("n"),
                        rows("id long, n int", 9L, 9)))
        .spark("INSERT INTO $t VALUES (10, 10)")
        .holds(9, 10)
        .tidelog(table -> table.write().restore(table.atVersion(2)))
        .holds(1, 2, 3, 4);

    assertThat(shared.query("SELECT id, _metadata.row_id FROM $t"))
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(
            Plain.rows(
                shared.frame("DESCRIBE DETAIL $t").select("clusteringColumns").collectAsList()))
        .containsExactly(List.of(List.of("city")));
    shared.spark("ALTER TABLE $t ADD COLUMN later INT", "INSERT INTO $t VALUES (5, 'Lima', 5)");
    assertThat(shared.query("SELECT _metadata.row_id FROM $t")).doesNotHaveDuplicates();
  }

  @Test
  void aStreamSeesEachOfOurRowsOnceAcrossACompaction() throws Exception {
    Table.create(shared.location(), Schema.parse("id long, city string")).close();
    shared.table().append(in("Oslo", 1));
    shared.table().append(in("Oslo", 2));
    shared.table().write().compact();
    shared.table().append(in("Oslo", 3));

    Spark.SESSION
        .readStream()
        .format("delta")
        .option("startingTimestamp", shared.table().timeOf(2).timestamp().toString())
        .load(shared.location())
        .writeStream()
        .format("memory")
        .queryName("streamed")
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertThat(shared.query("SELECT id FROM streamed"))
        .containsExactlyInAnyOrder(List.of(2L), List.of(3L));
  }

  @Test
  void whatSparkWritesInAnotherZoneHasTheSameInstants() {
    shared.query(
        "CREATE TABLE $t (id LONG, at TIMESTAMP, p TIMESTAMP) USING delta PARTITIONED BY (p)");
    Instant twice = Instant.parse("2024-11-03T09:30:00.000999Z");
    // Spark itself moves a partition value that lies in the repeated hour.
    Instant moment = Instant.parse("2024-11-03T11:30:00.000999Z");
    Spark.with(
        "spark.sql.session.timeZone",
        "America/Los_Angeles",
        () -> {
          shared.query("INSERT INTO $t VALUES (1, '" + twice + "', '" + moment + "')");
          shared.tidelog(
              table -> table.append(rows("id long, at timestamp, p timestamp", 2L, twice, moment)));
        });

    assertThat(
            shared
                .table()
                .latest()
                .scan()
                .where(Filter.eq("at", twice).and(Filter.eq("p", moment)))
                .rows()
                .toList())
        .hasSize(2);
  }
}
