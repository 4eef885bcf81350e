package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidelog.Snapshot;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Gives each ALTER TABLE to Spark on one table and to Tidelog on its twin. Both must take it or
 * both refuse it, and the twins' definitions must stay alike. At the end Spark reads and writes
 * Tidelog's twin.
 */
class AlterTableTest extends OnSharedTable {
  @Test
  void aPlainTable() {
    play(
        "(id BIGINT NOT NULL, n INT, s STRUCT<a: INT, b: STRING>, v VARCHAR(3), p STRING) USING delta PARTITIONED BY (p)",
        "(1, 2, struct(3, 'x'), 'abc', 'p')",
        """
        ADD COLUMNS (w DOUBLE COMMENT 'in kg' AFTER id, s.c ARRAY<INT> FIRST)
        ! ADD COLUMN W INT
        ! ADD COLUMN x INT NOT NULL
        ! ADD COLUMN x STRUCT<y: INT NOT NULL>
        ! ADD COLUMN x INT DEFAULT 1
        ! ADD COLUMN n.x INT
        ! ADD COLUMN `x y` INT
        ! ADD COLUMN x INT AFTER nothing
        ! ADD COLUMN x TIMESTAMP_NTZ
        ! RENAME COLUMN n TO m
        ! DROP COLUMN n
        ! ALTER COLUMN n TYPE BIGINT
        ! ALTER COLUMN n SET DEFAULT 1
        ! ALTER COLUMN n SET NOT NULL
        ! ALTER COLUMN v TYPE VARCHAR(2)
        ! ALTER COLUMN p TYPE VARCHAR(9)
        ! ALTER COLUMN s.c.element COMMENT 'no'
        ALTER COLUMN v TYPE VARCHAR(9)
        ALTER COLUMN v TYPE STRING
        ALTER COLUMN id DROP NOT NULL, s.a AFTER b, p FIRST, n COMMENT 'a\\tb'
        ! CLUSTER BY (id)
        ! ADD CONSTRAINT big CHECK (n > 2)
        ! ADD CONSTRAINT sum CHECK (n + 2)
        ADD CONSTRAINT Small CHECK (n < 3 AND s.a IS NOT NULL)
        ! ADD CONSTRAINT small CHECK (n < 4)
        ! SET TBLPROPERTIES ('delta.constraints.other' = 'n > 0')
        ! DROP FEATURE checkConstraints
        ! DROP CONSTRAINT other
        DROP CONSTRAINT SMALL
        ! DROP FEATURE checkConstraints TRUNCATE HISTORY
        DROP FEATURE checkConstraints
        ! DROP FEATURE appendOnly
        ! DROP FEATURE rowTracking
        SET TBLPROPERTIES (team = 'a', delta.checkpointInterval = 50, 'comment' = 'sales')
        UNSET TBLPROPERTIES ('team', 'nothing')
        """);
  }

  @Test
  void mappedAndWidenedColumns() {
    play(
        "(id INT, f FLOAT, d DATE, s STRUCT<a: SMALLINT, b: STRING>, m MAP<INT, ARRAY<STRUCT<x: INT, y: INT>>>, p INT) USING delta PARTITIONED BY (p) TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableTypeWidening' = 'true', 'delta.feature.timestampNtz' = 'supported', 'delta.feature.allowColumnDefaults' = 'supported', 'delta.dataSkippingStatsColumns' = 'id,f,s.a,s.b')",
        "(1, 0.1, DATE '2024-01-31', struct(2, 'x'), map(3, array(struct(4, 5))), 6)",
        """
        ALTER COLUMN id TYPE BIGINT, f TYPE DOUBLE, d TYPE TIMESTAMP_NTZ, m.key TYPE BIGINT, p TYPE DECIMAL(12, 2)
        ! ALTER COLUMN id TYPE DOUBLE
        ! ALTER COLUMN id TYPE STRING
        ! ALTER COLUMN s.a TYPE DECIMAL(9, 0)
        ! ALTER COLUMN s TYPE STRUCT<a: INT, b: STRING>
        ADD CONSTRAINT c CHECK (s.a > 0)
        ! ALTER COLUMN s.a TYPE INT
        ! RENAME COLUMN s TO t
        ! DROP COLUMN s.a
        ! RENAME COLUMN f TO ID
        ! RENAME COLUMN m.key TO k
        ! DROP COLUMN p
        RENAME COLUMN s.b TO c
        RENAME COLUMN p TO part
        DROP COLUMNS (f, m.value.element.x)
        ! DROP COLUMN m.value.element.y
        ADD COLUMN f STRING
        ALTER COLUMN f SET DEFAULT 'none'
        ! ALTER COLUMN id SET DEFAULT 'none'
        ! ALTER COLUMN id SET DEFAULT part
        """);
  }

  @Test
  void clusteringAndFeatures() {
    play(
        "(id BIGINT, b BOOLEAN, n INT, late INT) USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.dataSkippingNumIndexedCols' = '3', 'delta.enableRowTracking' = 'true', "
            + TIMESTAMPS
            + ")",
        "(2, true, 1, 1), (1, false, 2, 2)",
        """
        ! DROP FEATURE domainMetadata
        DROP FEATURE rowTracking
        DROP FEATURE inCommitTimestamp
        ! CLUSTER BY (b)
        ! CLUSTER BY (late)
        CLUSTER BY (n, id)
        ! DROP COLUMN n
        RENAME COLUMN n TO m
        ! DROP FEATURE clustering
        """);
    shared.table().write().erasing(Filter.eq("id", 2)).commit();
    assertThat(shared.reopen().query("SELECT id FROM $t")).hasSize(4).containsOnly(List.of(1L));
  }

  /** Each line of the script is a clause. One that starts with {@code !} must be refused. */
  private void play(String definition, String rows, String script) {
    SoftAssertions softly = new SoftAssertions();
    try (SharedTable twin = new SharedTable(folder.resolve("twin"))) {
      for (SharedTable table : List.of(shared, twin)) {
        table.query("CREATE TABLE $t " + definition);
        table.query("INSERT INTO $t VALUES " + rows);
      }
      for (String line : script.lines().toList()) {
        String sql = "ALTER TABLE $t " + line.replaceFirst("^! ", "");
        Throwable bySpark = catchThrowable(() -> twin.query(sql));
        Throwable byTidelog =
            catchThrowable(() -> shared.table().write().execute(sql.replace("$t", "t")));
        softly
            .assertThat(bySpark != null)
            .as("%s in Spark: %s", line, bySpark)
            .isEqualTo(line.startsWith("!"));
        softly
            .assertThat(byTidelog instanceof TidelogException)
            .as("%s: %s", line, byTidelog)
            .isEqualTo(line.startsWith("!"));
        softly.assertThat(definitionOf(shared)).as(line).isEqualTo(definitionOf(twin));
      }
      softly.assertAll();
      assertThat(shared.query("SELECT * FROM $t"))
          .containsExactlyInAnyOrderElementsOf(twin.query("SELECT * FROM $t"));
      String detail = "DESCRIBE DETAIL $t";
      assertThat(
              shared
                  .frame(detail)
                  .select("description", "clusteringColumns", "minWriterVersion")
                  .collectAsList())
          .isEqualTo(
              twin.frame(detail)
                  .select("description", "clusteringColumns", "minWriterVersion")
                  .collectAsList());
      // Twice, since a widened partition value is spelled anew and so is compacted apart.
      shared.query("INSERT INTO $t SELECT * FROM $t");
      shared.query("INSERT INTO $t SELECT * FROM $t");
      List<Object> written = shared.query("SELECT * FROM $t");
      assertThat(shared.table().write().compact().commit()).isPresent();
      assertThat(shared.query("SELECT * FROM $t")).containsExactlyInAnyOrderElementsOf(written);
    }
  }

  /**
   * Leaves out what differs by chance or by design: generated names, times, and our own properties.
   */
  private static List<Object> definitionOf(SharedTable table) {
    Snapshot latest = table.table().latest();
    Map<String, String> properties = new TreeMap<>(latest.properties());
    properties
        .keySet()
        .removeIf(key -> key.matches("tidelog\\..*|delta\\.rowTracking\\.materialized.*"));
    properties.replaceAll(
        (key, value) -> key.startsWith("delta.constraints.") ? value.replace(" ", "") : value);
    Stream<String> fields = fieldsOf(latest.schema());
    return List.of(
        latest.schema().toString(),
        fields.toList(),
        latest.partitionColumns(),
        properties,
        new TreeSet<>(latest.features()));
  }

  private static Stream<String> fieldsOf(DataType type) {
    if (type instanceof ArrayType array) {
      return fieldsOf(array.element());
    }
    if (type instanceof MapType map) {
      return fieldsOf(map.value());
    }
    List<Field> fields = type instanceof Schema struct ? struct.fields() : List.of();
    // Spark writes the members of an object in any order, so the pieces of a value are compared.
    return fields.stream()
        .flatMap(
            field ->
                Stream.concat(
                    field.metadata().keys().stream()
                        .sorted()
                        .filter(key -> !key.endsWith("physicalName"))
                        .map(
                            key ->
                                field.name()
                                    + " "
                                    + key
                                    + " "
                                    + Stream.of(
                                            field
                                                .metadata()
                                                .text(key)
                                                .orElseThrow()
                                                .split("[\\[\\]{},]+"))
                                        .sorted()
                                        .toList()),
                    fieldsOf(field.type())));
  }
}
