package dev.tidelog.conformance.spark;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.DataFile;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark and Tidelog take turns on tables with each feature that changes what a writer stores. */
class FeaturesTest extends OnSharedTable {
  private static final TableDefinition CITIES =
      TableDefinition.of(Schema.parse("id long, city string"));

  @Test
  void theChangeFeedHoldsOnlyTheRowsThatChanged() {
    Table.create(
            shared.location(),
            CITIES.partitionedBy("city").withProperty("delta.enableChangeDataFeed", "true"))
        .close();
    Table table = shared.table();
    table.append(in("Oslo", 1, 2, 3));
    table.append(in("a b%", 4));
    shared.query("UPDATE $t SET id = 30 WHERE id = 3");
    table.delete(Filter.in("id", List.of(1, 4)));
    table.write().overwrite(in("Rome", 5), Filter.parse("id BETWEEN 2 AND 5"));
    table.append(in("Rome", 6));
    table.write().compact();
    table.delete(Filter.eq("city", "Oslo"));
    table.overwrite(in("Lima", 7));
    table.write().restore(table.atVersion(8));

    assertThat(summary(shared.agree("the restore").holds(5, 6).agreeOnChanges(3)))
        .containsExactlyInAnyOrder(
            "3 update_preimage 3",
            "3 update_postimage 30",
            "4 delete 1",
            "4 delete 4",
            "5 delete 2",
            "5 insert 5",
            "6 insert 6",
            "8 delete 30",
            "9 delete 5",
            "9 delete 6",
            "9 insert 7",
            "10 delete 7",
            "10 insert 5",
            "10 insert 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "id"})
  void mappedColumnsSurviveRenamesAndRewrites(String mode) {
    String columns = "id long, `the city` string, s struct<`a,b`: array<struct<x: int>>>";
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse(columns))
                .partitionedBy("the city")
                .withProperty("delta.columnMapping.mode", mode)
                .withProperty("delta.enableChangeDataFeed", "true"))
        .close();
    Row nested =
        Row.of(
            Schema.parse("`a,b` array<struct<x: int>>"), List.of(Row.of(Schema.parse("x int"), 7)));
    shared
        .tidelog(table -> table.append(rows(columns, 1L, "Oslo", nested, 2L, "Oslo", nested)))
        .spark(
            "ALTER TABLE $t RENAME COLUMN `the city` TO city",
            "ALTER TABLE $t ADD COLUMN gone INT",
            "INSERT INTO $t (id, city, gone) VALUES (3, 'Oslo', 3)",
            "ALTER TABLE $t DROP COLUMN gone")
        .tidelog(
            table -> {
              table
                  .write()
                  .mergeSchema()
                  .append(rows("id long, city string, gone int", 4L, "Oslo", 4));
              table.delete(Filter.eq("id", 1));
              table.write().compact();
            })
        .holds(2, 3, 4);

    assertThat(summary(shared.agreeOnChanges(6)))
        .containsExactlyInAnyOrder("6 insert 4", "7 delete 1");
    assertThat(shared.query("SELECT id FROM $t WHERE gone IS NOT NULL AND city = 'Oslo'"))
        .containsExactly(List.of(4L));
    shared.spark("ALTER TABLE $t ADD COLUMN later INT");
  }

  @Test
  void tidelogTurnsColumnMappingOnForSparksFiles() {
    shared.query(
        "CREATE TABLE $t USING delta PARTITIONED BY (city) AS SELECT 1L AS id, 'Oslo' AS city");
    shared.table().write().set(Map.of("delta.columnMapping.mode", "name"));
    shared.query("ALTER TABLE $t RENAME COLUMN city TO town");

    shared.tidelog(table -> table.append(rows("id long, town string", 2L, "Rome"))).holds(1, 2);
  }

  @Test
  void rowsThatADeletionVectorHidesStayGone() {
    Table.create(
            shared.location(),
            CITIES
                .withProperty("delta.enableDeletionVectors", "true")
                .withProperty("delta.enableChangeDataFeed", "true"))
        .close();
    shared.table().append(in("Oslo", 1, 2, 3, 4));
    shared.table().append(in("Rome", 5, 6, 7));
    shared.table().append(in("Lima", 8, 9));
    shared.spark("DELETE FROM $t WHERE id IN (1, 5, 8)");
    assertThat(shared.table().latest().scan().files().map(DataFile::deletedRows))
        .containsExactly(1L, 1L, 1L);

    shared.table().checkpoint();
    shared
        .reopen()
        .tidelog(table -> table.delete(Filter.in("id", List.of(1, 2, 9))))
        .holds(3, 4, 6, 7)
        .tidelog(table -> table.write().compact())
        .holds(3, 4, 6, 7)
        .tidelog(table -> table.write().restore(table.atVersion(4)))
        .holds(2, 3, 4, 6, 7, 9)
        .tidelog(table -> table.write().restore(table.atVersion(3)))
        .holds(1, 2, 3, 4, 5, 6, 7, 8, 9);
    assertThat(summary(shared.agreeOnChanges(4)))
        .contains("5 delete 2", "5 delete 9")
        .doesNotContain("5 delete 1");
    assertThat(shared.query("SELECT count(*) FROM $t VERSION AS OF 7"))
        .containsExactly(List.of(6L));
  }

  @Test
  void rowsKeepTheirIdsAndCommitVersionsThroughRewrites() {
    Table.create(shared.location(), CITIES.withProperty("delta.enableRowTracking", "true")).close();
    shared.table().append(in("Oslo", 1, 2, 3));
    shared.query("INSERT INTO $t VALUES (4, 'Rome'), (5, 'Rome')");
    shared.query("UPDATE $t SET city = 'Lima' WHERE id = 5");
    Map<Object, Object> before = tracking();
    assertThat(before).containsEntry(2L, List.of(1L, 1L)).containsEntry(5L, List.of(4L, 3L));

    shared.tidelog(
        table -> {
          table.delete(Filter.in("id", List.of(1, 4)));
          table.write().compact();
          table.append(in("Oslo", 6));
          table.checkpoint();
        });
    shared.reopen().spark("INSERT INTO $t VALUES (7, 'Rome')").holds(2, 3, 5, 6, 7);

    before.keySet().removeAll(List.of(1L, 4L));
    assertThat(tracking()).containsAllEntriesOf(before);
    assertThat(shared.query("SELECT _metadata.row_id FROM $t")).doesNotHaveDuplicates();
  }

  @Test
  void turningRowTrackingOnGivesEveryRowAnId() {
    shared.query("CREATE TABLE $t USING delta AS SELECT id, 'Oslo' AS city FROM range(1, 3)");
    shared.table().append(in("Rome", 3));
    shared.tidelog(table -> table.write().set(Map.of("delta.enableRowTracking", "true")));
    Map<Object, Object> before = tracking();

    shared.spark("OPTIMIZE $t");

    assertThat(tracking()).isEqualTo(before);
    assertThat(shared.query("SELECT _metadata.row_id FROM $t"))
        .containsExactlyInAnyOrder(List.of(0L), List.of(1L), List.of(2L));
  }

  @Test
  void aClusteredTableKeepsItsColumnsAndOtherDomains() {
    Table.create(shared.location(), CITIES.clusteredBy("city", "id")).close();
    shared.table().append(in("Oslo", 1, 2));
    shared.table().append(in("Rome", 3));
    shared.table().transaction().setDomain("com.example", "{\"a\":1}").commit();
    shared
        .spark("OPTIMIZE $t")
        .tidelog(
            table -> {
              table.delete(Filter.eq("id", 1));
              table.append(in("Lima", 4));
              table.write().compact();
              table.checkpoint();
            })
        .holds(2, 3, 4)
        .reopen();

    assertThat(
            Plain.rows(
                shared.frame("DESCRIBE DETAIL $t").select("clusteringColumns").collectAsList()))
        .containsExactly(List.of(List.of("city", "id")));
    shared.query("ALTER TABLE $t CLUSTER BY (id)");
    shared.sparkCheckpoints();
    assertThat(shared.reopen().table().latest().domain("com.example")).contains("{\"a\":1}");
  }

  /** Returns each row's id and commit version as Spark reads them, by its {@code id} column. */
  private Map<Object, Object> tracking() {
    return shared
        .frame("SELECT id, _metadata.row_id, _metadata.row_commit_version FROM $t")
        .collectAsList()
        .stream()
        .collect(toMap(row -> row.get(0), row -> List.of(row.get(1), row.get(2))));
  }

  private static List<String> summary(List<Row> changes) {
    return changes.stream()
        .map(
            row -> row.get("_commit_version") + " " + row.get("_change_type") + " " + row.get("id"))
        .toList();
  }
}
