package dev.tidelog.conformance.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Scan;
import dev.tidelog.filter.Filter;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.internal.compaction.LogCompactionWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

/** Forms that Tidelog reads and does not write. */
class SparkWrittenTest extends OnSharedTable {
  @Test
  void shreddedVariantsReadWhole() {
    shared.query(
        "CREATE TABLE $t (id LONG, v VARIANT, s STRUCT<w: VARIANT>) USING delta TBLPROPERTIES ('delta.enableVariantShredding' = 'true')");
    Spark.with(
        "spark.sql.variant.writeShredding.enabled",
        "true",
        () ->
            Spark.with(
                "spark.sql.variant.forceShreddingSchemaForTest",
                "a long, b struct<c: string, d: array<decimal(9,2)>>, e boolean, f double",
                () ->
                    shared.spark(
                        """
                INSERT INTO $t SELECT id, parse_json(j), named_struct('w', parse_json(j)) FROM VALUES
                  (1, '{"a": 1, "b": {"c": "x", "d": [1.25, null, "s"], "more": 2}, "e": true}'),
                  (2, '{"a": "not a number", "b": 7, "z": {"y": []}}'),
                  (3, '{"a": null, "b": {}, "f": 1.5e300}'),
                  (4, '[1, {"a": 2}]'), (5, 'null'), (6, NULL), (7, '{}'), (8, '"é"') AS t(id, j)
                """)));

    Path file =
        shared
            .root()
            .resolve(shared.table().latest().scan().files().findFirst().orElseThrow().path());
    assertThat(file).content(ISO_8859_1).contains("typed_value");
  }

  @Test
  void widenedColumnsReadInTheirNewTypes() {
    shared.query(
        """
        CREATE TABLE $t (id INT, b BYTE, f FLOAT, d DATE, m DECIMAL(5,2), i INT, j INT,
          s STRUCT<x: SHORT>, a ARRAY<INT>, k MAP<INT, FLOAT>, p INT)
        USING delta PARTITIONED BY (p) TBLPROPERTIES
        ('delta.enableTypeWidening' = 'true', 'delta.feature.timestampNtz' = 'supported')
        """);
    shared.query(
        "INSERT INTO $t VALUES (1, -128, 0.1, DATE'1969-12-31', -999.99, 2147483647, -7, named_struct('x', 7), array(1, NULL), map(1, 0.1), 5)");
    shared.spark(
        """
        ALTER TABLE $t ALTER COLUMN id TYPE LONG, b TYPE INT, f TYPE DOUBLE, d TYPE TIMESTAMP_NTZ,
          m TYPE DECIMAL(25,4), i TYPE DECIMAL(12,2), j TYPE DOUBLE, s.x TYPE LONG, a.element TYPE LONG,
          k.key TYPE LONG, k.value TYPE DOUBLE, p TYPE LONG
        """);
    for (String filter :
        List.of(
            "f = CAST(CAST(0.1 AS FLOAT) AS DOUBLE)",
            "m = -999.99",
            "i = 2147483647",
            "d < TIMESTAMP_NTZ '1970-01-01 00:00:00'")) {
      assertThat(shared.table().latest().scan().where(Filter.parse(filter)).rows().toList())
          .as(filter)
          .hasSize(1);
    }
    shared.table().append(rows("id long, p long", Long.MAX_VALUE, 5L));
    shared.tidelog(table -> table.write().compact()).holds(1, Long.MAX_VALUE);
  }

  @Test
  void statisticsStoredAsStructsSkipFilesAndNoRows() {
    shared.query(
        """
        CREATE TABLE $t (id LONG, at TIMESTAMP, m DECIMAL(20,2), s STRUCT<d: DATE, t: STRING>) USING delta
        TBLPROPERTIES ('delta.checkpoint.writeStatsAsJson' = 'false', 'delta.checkpoint.writeStatsAsStruct' = 'true')
        """);
    shared.query(
        "INSERT INTO $t VALUES (1, '2024-01-01 00:00:00.000999', 1.01, named_struct('d', DATE'2024-01-01', 't', 'a'))");
    shared.query(
        "INSERT INTO $t VALUES (2, '2024-02-01 00:00:00.000999', 2.02, named_struct('d', DATE'2024-02-01', 't', 'b'))");
    shared.sparkCheckpoints();

    shared.agree("the checkpoint");
    for (String filter :
        List.of(
            "id = 2",
            "at = TIMESTAMP '2024-02-01 00:00:00.000999'",
            "m > 2",
            "s.d > DATE '2024-01-15'",
            "s.t = 'b'")) {
      Scan scan = shared.table().latest().scan().where(Filter.parse(filter));
      assertThat(scan.files()).as(filter).hasSize(1);
      assertThat(scan.rows().toList())
          .as(filter)
          .extracting(row -> row.getLong("id"))
          .containsExactly(2L);
    }
  }

  @Test
  void logCompactionFilesStandForTheirCommits() throws IOException {
    shared.query(
        "CREATE TABLE $t (id LONG, city STRING) USING delta PARTITIONED BY (city) TBLPROPERTIES ("
            + TIMESTAMPS
            + ")");
    shared.query("INSERT INTO $t VALUES (1, 'Oslo'), (2, 'Rome')");
    shared.query("DELETE FROM $t WHERE city = 'Oslo'");
    shared.query("ALTER TABLE $t ADD COLUMN note STRING");
    shared.query("INSERT INTO $t VALUES (3, 'Oslo', 'new')");
    // delta-spark reads these files, and leaves writing them to the Delta Kernel that it ships
    // with.
    var root = new io.delta.kernel.internal.fs.Path("file:" + shared.location());
    new LogCompactionWriter(root, new io.delta.kernel.internal.fs.Path(root, "_delta_log"), 1, 4, 0)
        .writeLogCompactionFile(DefaultEngine.create(new Configuration()));
    assertThat(shared.logFiles()).anyMatch(name -> name.endsWith(".compacted.json"));

    shared.reopen().agree("the compaction").holds(2, 3).agreeOnVersion(1).agreeOnVersion(3);
  }
}
