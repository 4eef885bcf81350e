package dev.tidelog.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.DataFile;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SqlTest {
  private static final String ALL =
      "id BIGINT, flag BOOLEAN, b TINYINT, s SMALLINT, i INT, f FLOAT, d DOUBLE, price DECIMAL(9,2), text STRING, bin BYTES, due DATE, stamp TIMESTAMP_LTZ(6), wall TIMESTAMP(6), list ARRAY<STRING>, dict MAP<STRING, ARRAY<INT>>, spot ROW<x INT, since DATE>";
  private static final Schema SCHEMA =
      Schema.parse(
          "id long, flag boolean, b byte, s short, i int, f float, d double, price decimal(9,2), text string, bin binary, due date, stamp timestamp, wall timestamp_ntz, list array<string>, dict map<string, array<int>>, spot struct<x: int, since: date>");

  @TempDir Path folder;
  private final TableEnvironment sql = TableEnvironment.create(Cluster.configuration());

  private void declare(String name, String columns, String options) {
    sql.executeSql(
        "CREATE TABLE %s %s WITH ('connector' = 'tidelog', 'path' = '%s' %s)"
            .formatted(name, columns, folder.resolve(name), options));
  }

  private List<String> query(String text) throws Exception {
    List<String> rows = new ArrayList<>();
    try (var result = sql.executeSql(text).collect()) {
      result.forEachRemaining(row -> rows.add(row.toString()));
    }
    return rows;
  }

  private static Row full(long id) {
    return Row.of(
        SCHEMA,
        id,
        true,
        (byte) -1,
        (short) -2,
        -3,
        1.5f,
        -2.25,
        new BigDecimal("-12.34"),
        "blåbær",
        new byte[] {1},
        LocalDate.parse("1969-12-31"),
        Instant.parse("2025-06-01T08:00:00.000001Z"),
        LocalDateTime.parse("2025-06-01T09:00:00.5"),
        Arrays.asList("a", null),
        Map.of("k", List.of(1, 2)),
        Row.of((Schema) SCHEMA.field("spot").type(), 7, null));
  }

  @Test
  void everyTypeIsCopiedAsOfATimeIntoANewTable() throws Exception {
    try (Table table = Table.create(folder.resolve("original").toString(), SCHEMA)) {
      Instant then =
          table.append(List.of(full(1), Row.of(SCHEMA, new Object[SCHEMA.size()]))).timestamp();
      table.append(List.of(full(2)));
      declare("original", "(" + ALL + ")", ", 'scan.as-of' = '" + then + "'");
      declare("copied", "(" + ALL + ") PARTITIONED BY (due)", ", 'property.owner' = 'me'");
      sql.executeSql("INSERT INTO copied SELECT * FROM original").await();
      try (Table copy = Table.open(folder.resolve("copied").toString())) {
        assertThat(copy.latest().scan().rows().toList())
            .containsExactlyInAnyOrderElementsOf(table.asOf(then).scan().rows().toList());
        assertThat(copy.latest().schema()).isEqualTo(SCHEMA);
        assertThat(copy.latest().partitionColumns()).containsExactly("due");
        assertThat(copy.latest().properties()).containsEntry("owner", "me");
      }
    }
  }

  /**
   * The files that each condition rules out are gone, so the query fails unless it is pushed down.
   */
  @Test
  void filtersAndColumnsArePushedDown() throws Exception {
    try (Table table = Table.create(folder.resolve("t").toString(), SCHEMA)) {
      table.append(List.of(Row.of(SCHEMA, new Object[SCHEMA.size()])));
      try (Stream<DataFile> files = table.latest().scan().files()) {
        Files.delete(folder.resolve("t").resolve(files.findFirst().orElseThrow().path()));
      }
      table.append(List.of(full(1), full(2)));
    }
    declare("t", "(" + ALL + ", commit_version BIGINT METADATA VIRTUAL)", "");
    // The tests' zone is 12:45 ahead of UTC in June.
    List<String> conditions =
        List.of(
            "id IN ("
                + IntStream.range(0, 300)
                    .mapToObj(n -> "" + (1 + 2 * n))
                    .collect(Collectors.joining(", "))
                + ")",
            "0 < id AND id < 1.5 AND commit_version = 2",
            "id = 1 OR text = 'x'",
            "text = 'blåbær' AND MOD(id, 2) = 1",
            "price <= -12.34 AND d < -2 AND id + 1 = 2",
            "due = DATE '1969-12-31' AND id + 1 = 2",
            "wall > TIMESTAMP '2025-06-01 09:00:00' AND id + 1 = 2",
            "stamp = CAST(TIMESTAMP '2025-06-01 20:45:00.000001' AS TIMESTAMP_LTZ(6)) AND id + 1 = 2",
            "text IS NOT NULL AND id + 1 = 2");
    sql.getConfig().setLocalTimeZone(ZoneId.of("Pacific/Chatham"));
    sql.getConfig().set("table.optimizer.reuse-source-enabled", "false");
    assertThat(
            query(
                conditions.stream()
                    .map(condition -> "SELECT i, commit_version FROM t WHERE " + condition)
                    .collect(Collectors.joining(" UNION ALL "))))
        .hasSize(conditions.size())
        .containsOnly("+I[-3, 2]");
    assertThat(sql.explainSql("SELECT i FROM t WHERE id = 1"))
        .containsPattern("project=\\[(id, i|i, id)]");
  }

  @Test
  void aPrimaryKeyMakesAnUpsert() throws Exception {
    declare("totals", "(`the.city` STRING PRIMARY KEY NOT ENFORCED, total BIGINT)", "");
    sql.executeSql(
            "INSERT INTO totals SELECT city, SUM(n) FROM (VALUES ('Oslo', 1), ('Rome', 2), ('Oslo', 3), ('Bern', 4), ('Bern', 9)) AS v(city, n) GROUP BY city HAVING SUM(n) < 10")
        .await();
    assertThat(query("SELECT * FROM totals"))
        .containsExactlyInAnyOrder("+I[Oslo, 4]", "+I[Rome, 2]");
    try (Stream<Path> files = Files.list(folder.resolve("totals"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
          .as("no staged file is left")
          .hasSize(1);
    }
  }

  @Test
  void mistakesAreNamed() {
    Table.create(folder.resolve("t").toString(), Schema.parse("id long")).close();
    declare("t", "(id STRING)", "");
    assertThatThrownBy(() -> query("SELECT * FROM t"))
        .hasStackTraceContaining("The column id is a long, and the job declares it as STRING");
    assertThatThrownBy(() -> query("SELECT * FROM t /*+ OPTIONS('scan.as-of' = 'noon') */"))
        .hasStackTraceContaining("'noon' is no time");
    assertThatThrownBy(() -> query("SELECT * FROM t /*+ OPTIONS('scan.asof' = 'x') */"))
        .hasStackTraceContaining("scan.asof");
    assertThatThrownBy(() -> sql.executeSql("INSERT INTO t SELECT CAST(COUNT(*) AS STRING) FROM t"))
        .hasStackTraceContaining("doesn't support consuming update changes");
  }
}
