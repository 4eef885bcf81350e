package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.data.Variant;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type at its extremes, as data, as statistics and as partition values. */
class ValuesTest extends OnSharedTable {
  private static final String PRIMITIVES =
      "id long, b boolean, t byte, h short, i int, l long, f float, d double, s string, y binary,"
          + " day date, at timestamp, ntz timestamp_ntz, m9 decimal(9,2), m18 decimal(18,0), m38 decimal(38,10)";

  private static final Object[] LOW = {
    1L,
    false,
    Byte.MIN_VALUE,
    Short.MIN_VALUE,
    Integer.MIN_VALUE,
    Long.MIN_VALUE,
    -0.1f,
    Double.NEGATIVE_INFINITY,
    " \"a\\\n'%2F",
    new byte[] {1, 'a'},
    LocalDate.parse("0001-01-01"),
    Instant.parse("1500-02-28T23:59:59.999999Z"),
    LocalDateTime.parse("1969-12-31T23:59:59.999001"),
    new BigDecimal("-9999999.99"),
    new BigDecimal("-999999999999999999"),
    new BigDecimal("0.0000000001")
  };
  private static final Object[] HIGH = {
    2L,
    true,
    Byte.MAX_VALUE,
    Short.MAX_VALUE,
    Integer.MAX_VALUE,
    Long.MAX_VALUE,
    Float.NaN,
    1e300,
    "z".repeat(31) + "\uD83C\uDF0A\uD83C\uDF0A",
    new byte[] {'z'},
    LocalDate.parse("9999-12-31"),
    Instant.parse("9999-12-31T23:59:59.999999Z"),
    LocalDateTime.parse("2024-03-10T02:30:00.000001"),
    new BigDecimal("9999999.99"),
    new BigDecimal("999999999999999999"),
    new BigDecimal("9999999999999999999999999999.9999999999")
  };
  private static final Object[] NULLS = Arrays.copyOf(new Object[] {3L}, LOW.length);

  @Test
  void sparksSkippingByOurStatisticsDropsNoRow() {
    Schema schema = Schema.parse(PRIMITIVES);
    Table.create(shared.location(), schema).close();
    shared.tidelog(table -> table.append(extremes()));
    assertThat(shared.query("SELECT * FROM $t"))
        .containsExactlyInAnyOrderElementsOf(Plain.rows(extremes().toList()));

    SoftAssertions softly = new SoftAssertions();
    for (Object[] row : List.of(LOW, HIGH)) {
      Map<String, Object> values = new LinkedHashMap<>();
      IntStream.range(0, row.length)
          .forEach(column -> values.put(schema.field(column).name(), row[column]));
      var matching = shared.frame("SELECT * FROM $t");
      for (Map.Entry<String, Object> value : values.entrySet()) {
        matching = matching.where(matching.col(value.getKey()).equalTo(value.getValue()));
      }
      softly
          .assertThat(Plain.rows(matching.select("id").collectAsList()))
          .containsExactly(List.of(row[0]));
    }
    softly.assertAll();
    // Spark answers these from the statistics alone.
    assertThat(shared.query("SELECT count(*), min(l), max(l), max(f), min(d) FROM $t"))
        .containsExactly(List.of(3L, LOW[5], HIGH[5], HIGH[6], LOW[7]));
  }

  @Test
  void ourSkippingBySparksStatisticsDropsNoRow() {
    Path ours = folder.resolve("ours");
    try (Table table = Table.create(ours.toString(), Schema.parse(PRIMITIVES))) {
      table.append(extremes());
    }
    shared.spark("CREATE TABLE $t USING delta AS SELECT * FROM delta.`" + ours + "`");

    for (Row row : extremes().toList()) {
      for (String column : row.schema().names()) {
        Filter same =
            row.get(column) == null ? Filter.isNull(column) : Filter.eq(column, row.get(column));
        assertThat(shared.table().latest().scan().where(same).rows().toList())
            .as(same.toString())
            .containsExactly(row);
      }
    }
  }

  @Test
  void bothWritePartitionValuesOfEveryType() {
    Schema schema = Schema.parse(PRIMITIVES);
    Table.create(
            shared.location(),
            TableDefinition.of(schema).partitionedBy(schema.names().subList(1, schema.size())))
        .close();
    shared.tidelog(table -> table.append(extremes()));
    assertThat(shared.query("SELECT * FROM $t"))
        .containsExactlyInAnyOrderElementsOf(Plain.rows(extremes().toList()));

    shared
        .spark("INSERT INTO $t SELECT * FROM $t")
        .tidelog(table -> table.write().compact())
        .holds(1, 1, 2, 2, 3, 3);
  }

  @Test
  void nestedValuesAndVariantsSurviveOurRewriteOfSparksFile() {
    shared.query(
        """
        CREATE TABLE $t USING delta AS SELECT id, a, m, s, parse_json(v) AS v FROM VALUES
          (1L, array(array(1, NULL), array(), NULL), map('k', named_struct('x', TIMESTAMP'2024-01-01 00:00:00.000001'), 'n', NULL),
            named_struct('b', X'00FF', 'l', array(map(1.50, TIMESTAMP_NTZ'2024-01-01 00:00:00'))), '{"b": [1, 2.5, null], "a": "é"}'),
          (2L, array(), map(), named_struct('b', NULL, 'l', NULL), 'null'),
          (3L, NULL, NULL, NULL, NULL),
          (4L, NULL, NULL, NULL, NULL) AS t(id, a, m, s, v)
        """);
    List<Object> kept = shared.query("SELECT * FROM $t WHERE id < 4");

    shared.tidelog(table -> table.delete(Filter.eq("id", 4)));

    assertThat(shared.query("SELECT * FROM $t")).containsExactlyInAnyOrderElementsOf(kept);
    shared
        .table()
        .append(
            rows(
                "id long, v variant",
                5L,
                Variant.parse("{\"z\": 1, \"a\": {\"é\": 2, \"b\": 3}}")));
    assertThat(shared.query("SELECT variant_get(v, '$.a.b', 'int') FROM $t WHERE id = 5"))
        .containsExactly(List.of(3));
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "gzip", "lz4", "lz4_raw", "zstd"})
  void sparkReadsEveryCodec(String codec) {
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse("id long, city string"))
                .withProperty("delta.parquet.compression.codec", codec))
        .close();
    shared.table().append(in("Oslo", LongStream.rangeClosed(1, 100_000).toArray()));

    Path file =
        shared
            .root()
            .resolve(shared.table().latest().scan().files().findFirst().orElseThrow().path());
    assertThat(shared.query("SELECT sum(id), max(city) FROM parquet.`" + file + "`"))
        .containsExactly(List.of(5_000_050_000L, "Oslo"));
  }

  private static Rows extremes() {
    return rows(PRIMITIVES, Stream.of(LOW, HIGH, NULLS).flatMap(Arrays::stream).toArray());
  }
}
