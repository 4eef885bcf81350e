package dev.tidelog.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Split;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB is the other side. Closing the allocator fails a test that leaks a buffer. */
class TidelogArrowTest {
  private static final Schema ALL =
      Schema.parse(
          "id long, flag boolean, b byte, s short, i int, f float, d double, small decimal(9,2), wide decimal(38,3), text string, bytes binary, day date, at timestamp, local timestamp_ntz, list array<string>, dict map<string, array<int>>, point struct<x: int, tags: array<long>>");

  @TempDir Path root;
  private final BufferAllocator allocator = new RootAllocator();
  private DuckDBConnection duckdb;
  private Statement statement;
  private int streams;

  @BeforeEach
  void connect() throws SQLException {
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    duckdb = DriverManager.getConnection("jdbc:duckdb:", offline).unwrap(DuckDBConnection.class);
    statement = duckdb.createStatement();
  }

  @AfterEach
  void release() throws SQLException {
    statement.close();
    duckdb.close();
    allocator.close();
  }

  private Table create(Schema schema) {
    return Table.create(root.resolve("t" + streams++).toString(), schema);
  }

  /** Runs a query in which {@code %s} is the reader, and returns each row's first value as text. */
  private List<String> query(ArrowReader reader, String sql) throws SQLException {
    String name = "stream" + streams++;
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      Data.exportArrayStream(allocator, reader, stream);
      duckdb.registerArrowStream(name, stream);
      List<String> values = new ArrayList<>();
      try (ResultSet result = statement.executeQuery(sql.replace("%s", name))) {
        while (result.next()) {
          values.add(result.getString(1));
        }
      }
      return values;
    }
  }

  private ColumnBatches exported(String sql) throws SQLException {
    return TidelogArrow.batches(
        (ArrowReader)
            statement
                .executeQuery(sql)
                .unwrap(DuckDBResultSet.class)
                .arrowExportStream(allocator, 10_000));
  }

  private static Row full() {
    Schema point = (Schema) ALL.field("point").type();
    return Row.of(
        ALL,
        1L,
        true,
        (byte) -1,
        (short) -2,
        -3,
        1.5f,
        -2.25,
        new BigDecimal("-12.34"),
        new BigDecimal("-12345678901234567890123456789.012"),
        "blåbær",
        new byte[] {65, 0},
        LocalDate.parse("1969-12-31"),
        Instant.parse("2025-06-01T08:00:00.000001Z"),
        LocalDateTime.parse("2025-06-01T09:00:00.5"),
        Arrays.asList("a", null, ""),
        Map.of("k", List.of(1, 2)),
        Row.of(point, 7, List.of(8L)));
  }

  private static Row empty(long id) {
    Object[] values = new Object[ALL.size()];
    values[0] = id;
    return Row.of(ALL, values);
  }

  @Test
  void duckDbQueriesATableAsOfATime() throws SQLException {
    Schema schema = Schema.parse("id long, city string");
    try (Table table =
        Table.create(root.toString(), TableDefinition.of(schema).partitionedBy("city"))) {
      Instant before =
          table
              .append(
                  LongStream.range(0, 50_000)
                      .mapToObj(id -> Row.of(schema, id, id % 2 == 0 ? "Oslo" : "Rome"))
                      .toList())
              .timestamp();
      table.delete(Filter.ge("id", 10));
      String sql =
          "SELECT city || ' ' || count(*) || ' ' || sum(id) FROM %s GROUP BY city ORDER BY city";
      assertThat(query(TidelogArrow.reader(table.asOf(before).scan(), allocator), sql))
          .containsExactly("Oslo 25000 624975000", "Rome 25000 625000000");
      assertThat(query(TidelogArrow.reader(table.latest().scan(), allocator), sql))
          .containsExactly("Oslo 5 20", "Rome 5 25");
      try (Stream<Split> splits =
          table.latest().scan().where(Filter.eq("city", "Rome")).splits(1)) {
        assertThat(
                query(
                    TidelogArrow.reader(
                        splits.findFirst().orElseThrow(), TableOptions.defaults(), allocator),
                    sql))
            .containsExactly("Rome 5 25");
      }
    }
  }

  @Test
  void duckDbSeesEveryType() throws SQLException {
    try (Table table = create(ALL)) {
      table.append(List.of(empty(0), full(), empty(2)));
      table.append(List.of(Row.of(Schema.parse("id long"), 3L)));
      assertThat(
              query(
                  TidelogArrow.reader(table.latest().scan(), allocator),
                  "SELECT concat_ws('|', id, flag, b, s, i, f, d, small, wide, text, hex(bytes), day, epoch_us(\"at\"), \"local\", list::varchar, dict::varchar, point::varchar) FROM %s ORDER BY id"))
          .containsExactly(
              "0",
              "1|true|-1|-2|-3|1.5|-2.25|-12.34|-12345678901234567890123456789.012|blåbær|4100|1969-12-31|1748764800000001|2025-06-01 09:00:00.5|[a, NULL, '']|{k=[1, 2]}|{'x': 7, 'tags': [8]}",
              "2",
              "3");
    }
  }

  @Test
  void aTableGoesThroughArrowUnchanged() {
    Schema more =
        Schema.parse(
            "v variant, months interval year to month, took interval day to second, nothing void");
    for (List<Row> rows :
        List.of(
            List.of(empty(0), full(), empty(2)),
            List.of(empty(0)),
            List.of(
                Row.of(
                    more,
                    Variant.parse("{\"a\":[1]}"),
                    Period.ofMonths(-3),
                    Duration.ofNanos(1000),
                    null),
                Row.of(more, null, null, null, null)))) {
      try (Table from = create(rows.get(0).schema());
          Table to = create(rows.get(0).schema())) {
        from.append(rows);
        to.write()
            .append(TidelogArrow.batches(TidelogArrow.reader(from.latest().scan(), allocator)));
        assertThat(to.latest().scan().rows().toList()).isEqualTo(rows);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET arrow_large_buffer_size = false",
        "SET arrow_large_buffer_size = true",
        "SET arrow_output_version = '1.4'; SET produce_arrow_string_view = true"
      })
  void duckDbsResultIsAppended(String layout) throws SQLException {
    statement.execute(layout);
    Schema schema =
        Schema.parse(
            "id long, u short, huge decimal(20,0), mood string, nanos timestamp_ntz, pair array<int>, s struct<t: string, l: array<long>>, wide decimal(30,1)");
    try (Table table = create(schema)) {
      table
          .write()
          .append(
              exported(
                  """
          SELECT range AS id, 255::UTINYINT AS u, 18446744073709551615::UBIGINT AS huge, 'sad'::ENUM('ok', 'sad') AS mood,
            '1969-12-31 23:59:59.999999999'::TIMESTAMP_NS AS nanos, [1, 2]::INT[2] AS pair,
            CASE WHEN range % 2 = 0 THEN {'t': 'longer than twelve bytes ' || range, 'l': [range]} END AS s, -1.5::DECIMAL(30,1) AS wide
          FROM range(25000)"""));
      List<Row> rows = table.latest().scan().rows().toList();
      Schema inner = (Schema) schema.field("s").type();
      assertThat(rows).hasSize(25_000);
      LongStream.range(0, 25_000)
          .forEach(
              id ->
                  assertThat(rows.get((int) id))
                      .isEqualTo(
                          Row.of(
                              schema,
                              id,
                              (short) 255,
                              new BigDecimal("18446744073709551615"),
                              "sad",
                              LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                              List.of(1, 2),
                              id % 2 == 0
                                  ? Row.of(inner, "longer than twelve bytes " + id, List.of(id))
                                  : null,
                              new BigDecimal("-1.5"))));
    }
  }

  @Test
  void whatATableCannotHoldIsRefusedByName() {
    try (Table table = create(Schema.parse("id long not null"))) {
      assertThatThrownBy(() -> exported("SELECT TIME '10:00' AS alarm"))
          .isInstanceOf(TidelogException.class)
          .hasMessageContaining("alarm has the type Time");
      assertThatThrownBy(
              () ->
                  table
                      .write()
                      .append(exported("SELECT nullif(range, 12000) AS id FROM range(15000)")))
          .isInstanceOf(TidelogException.class)
          .hasMessageContaining("Row 12001");
      assertThat(table.latest().version()).isZero();
    }
  }
}
