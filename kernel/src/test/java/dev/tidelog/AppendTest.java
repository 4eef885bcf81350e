package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.data.Variant;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppendTest {
  @TempDir Path root;

  private Table create(TableDefinition definition) {
    return Table.create(root.toString(), definition);
  }

  private static Field annotated(String column, String key, String value) {
    return Schema.parse(column).field(0).withMetadata(FieldMetadata.EMPTY.with(key, value));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void everyTypeComesBackUnderEachColumnMapping(String mode) {
    String columns =
        "b boolean, y byte, h short, i int, l long, f float, d double, m decimal(20,3), s string, bin binary, day date, at timestamp, "
            + "ntz timestamp_ntz, nested struct<a: int, b: array<string>>, map map<int, string>, v variant";
    Schema nested = Schema.parse("a int, b array<string>");
    Object[] values = {
      true,
      (byte) 1,
      (short) 2,
      3,
      4L,
      1.5f,
      Double.NaN,
      new BigDecimal("1.250"),
      "a/b=%+ ø",
      new byte[] {65},
      LocalDate.of(1500, 1, 1),
      Instant.parse("1969-12-31T23:59:59.999999Z"),
      LocalDateTime.of(2024, 1, 1, 0, 0),
      Row.of(nested, 1, Arrays.asList("x", null)),
      Map.of(1, "one"),
      Variant.parse("{\"k\":1}")
    };
    try (Table table =
        create(
            define(columns)
                .partitionedBy("s", "at", "m", "bin", "d")
                .withProperty("delta.columnMapping.mode", mode))) {
      table.append(rows(columns, values));
      table.append(rows(columns, new Object[values.length]));
      assertThat(table.latest().scan().rows().toList())
          .containsExactlyInAnyOrder(
              Row.of(Schema.parse(columns), values),
              Row.of(Schema.parse(columns), new Object[values.length]));
    }
  }

  @Test
  void filesCarryStatisticsAndTheirChecksum() throws IOException {
    try (Table table = create(define("id long, s string, x double, at timestamp"))) {
      table.append(
          rows(
              "AT timestamp, id int, s string, x double",
              Instant.parse("2024-01-01T00:00:00.001999Z"),
              2,
              "z".repeat(40),
              1.5,
              null,
              7,
              "a",
              Double.NaN));
      DataFile file = files(table).get(0);
      assertThat(file.sha256()).contains(Sha256.of(Files.readAllBytes(root.resolve(file.path()))));
      assertThat(file.statistics().orElseThrow().replace('"', '\''))
          .isEqualTo(
              "{'numRecords':2,'minValues':{'id':2,'s':'a','x':1.5,'at':'2024-01-01T00:00:00.001Z'},'maxValues':{'id':7,'s':'"
                  + "z".repeat(32)
                  + Character.toString(Character.MAX_CODE_POINT)
                  + "','at':'2024-01-01T00:00:00.001Z'},'nullCount':{'id':0,'s':0,'x':0,'at':1}}");
    }
  }

  @Test
  void clusteringColumnsHaveStatisticsBeyondTheIndexedOnes() {
    try (Table table =
        create(
            define("a int, b int, c int")
                .clusteredBy("c")
                .withProperty("delta.dataSkippingNumIndexedCols", "1"))) {
      table.append(rows("a int, b int, c int", 1, 2, 3));
      assertThat(files(table).get(0).statistics().orElseThrow())
          .contains("\"minValues\":{\"a\":1,\"c\":3}");
      assertThat(table.latest().features()).contains("clustering", "domainMetadata");
    }
  }

  @Test
  void shuffledRowsOfManyPartitionsMakeOneFileEach() throws IOException {
    Schema schema = Schema.parse("id int, p int, tags array<int>");
    List<Row> rows =
        IntStream.range(0, 9000).mapToObj(id -> Row.of(schema, id, id % 300, List.of(id))).toList();
    try (Table table = create(TableDefinition.of(schema).partitionedBy("p"))) {
      table.append(rows);
      assertThat(files(table)).hasSize(300);
      assertThat(stored(root)).hasSize(300);
      assertThat(new HashSet<>(table.latest().scan().rows().toList()))
          .isEqualTo(new HashSet<>(rows));
    }
  }

  @Test
  void rowsOfAWideTableSurviveBeingSpilledTwice() throws IOException {
    String padding =
        IntStream.range(0, 520).mapToObj(i -> ", c" + i + " void").collect(Collectors.joining());
    Schema schema =
        Schema.parse("p double, at timestamp_ntz, v variant, `s t` struct<a: int>" + padding);
    Schema nested = Schema.parse("a int");
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < 600; id++) {
      Object[] values = {
        id % 300 == 299 ? Double.NaN : id % 300,
        LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(id),
        Variant.parse("[" + id + "]"),
        Row.of(nested, id)
      };
      rows.add(Row.of(schema, Arrays.copyOf(values, schema.size())));
    }
    try (Table table = create(TableDefinition.of(schema).partitionedBy("p"))) {
      table.append(rows);
      assertThat(stored(root)).hasSize(300);
      assertThat(lines(table)).isEqualTo(lines(Rows.of(schema, rows)));
    }
  }

  @Test
  void timePartitionsAreGeneratedInUtc() {
    try (Table table =
        create(
            define("at timestamp")
                .partitionedBy("year(at)", "month(at)", "DAY( at )", "hour(`at`)"))) {
      Instant at = Instant.parse("2024-12-31T23:59:59Z");
      table.append(rows("at timestamp", at));
      assertThat(lines(table)).containsExactly(at + ",2024,2024-12,2024-12-31,2024-12-31-23");
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.append(rows("at timestamp, at_year int", at, 2025)))
          .hasMessageContaining("at_year");
    }
  }

  @Test
  void aBadValueLateInTheInputLeavesNoFile() throws IOException {
    Schema schema = Schema.parse("id long");
    List<Row> rows =
        IntStream.range(0, 20_000)
            .mapToObj(id -> Row.of(schema, id < 19_999 ? (Object) id : "seven"))
            .toList();
    try (Table table = create(TableDefinition.of(schema))) {
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.write().targetFileSize(20_000).append(Rows.of(schema, rows)))
          .hasMessageContainingAll("Row 20000", "seven", "id");
      assertThat(table.latest().version()).isZero();
      assertThat(stored(root)).isEmpty();
    }
  }

  @Test
  void aNewTableAndItsRowsAreOneCommitOrNothing() {
    Path location = root.resolve("new");
    Write.NewTable table =
        Write.toNewTable(
            location.toString(),
            define("`unit price` int, p int").partitionedBy("p"),
            TableOptions.defaults());
    assertFails(
        ErrorCode.INVALID_INPUT, () -> table.append(rows("`unit price` int, p int", 1, 1, 2.5, 2)));
    assertThat(location).doesNotExist();
    assertThat(table.application("job", 1).append(rows("`unit price` int", 1)).version()).isZero();
    assertFails(ErrorCode.TABLE_EXISTS, () -> table.append(rows("`unit price` int", 1)));
    try (Table opened = Table.open(location.toString())) {
      assertThat(lines(opened)).containsExactly("1,null");
      assertThat(opened.latest().applicationVersion("job")).hasValue(1);
      assertThat(opened.latest().properties()).containsEntry("delta.columnMapping.mode", "name");
    }
  }

  @Test
  void valuesAreNeverRoundedOrCut() {
    try (Table table = create(define("i int, m decimal(4,2), f float, s varchar(2), c char(3)"))) {
      for (Rows bad :
          List.of(
              rows("i long", 1L << 40),
              rows("i double", 1.5),
              rows("m double", 1.005),
              rows("m int", 100),
              rows("f double", Math.PI),
              rows("s string", "abc"),
              rows("z int", 1))) {
        assertFails(ErrorCode.INVALID_INPUT, () -> table.append(bad));
      }
      table.append(rows("i long, m int, f double, s string, c string", 5L, 99, 0.5, "ab  ", "x"));
      assertThat(lines(table)).containsExactly("5,99.00,0.5,ab,x");
    }
  }

  @Test
  void notNullInvariantsChecksAndDefaultsAreHonoured() {
    Schema schema =
        Schema.of(
            Schema.parse("p string not null").field(0),
            annotated("x int", "delta.invariants", "{\"expression\":{\"expression\":\"x > 3\"}}"),
            annotated("y long", "CURRENT_DEFAULT", "40 + 2"));
    try (Table table =
        create(
            TableDefinition.of(schema)
                .partitionedBy("p")
                .withProperty("delta.constraints.small", "x < 10"))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("p string, x int", "", 5)))
          .hasMessageContaining("NOT NULL");
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("p string, x int", "a", 3)))
          .hasMessageContaining("x > 3");
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("p string, x int", "a", null)))
          .hasMessageContaining("small");
      table.append(rows("p string, x int", "a", 5));
      table.append(rows("p string, x int, y long", "b", 5, null));
      assertThat(lines(table)).containsExactly("a,5,42", "b,5,null");
    }
  }

  @Test
  void unknownFunctionsAreRefusedByName() {
    Field plain = Field.of("n", PrimitiveType.LONG);
    assertFails(
            ErrorCode.UNSUPPORTED_FEATURE,
            () ->
                create(
                    TableDefinition.of(
                        Schema.of(
                            plain,
                            annotated("h long", "delta.generationExpression", "xxhash64(n)")))))
        .hasMessageContaining("xxhash64");
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void mergingAddsColumnsAndNestedFieldsWithFreshIds() {
    try (Table table =
        create(define("id int, s struct<a: int>").withProperty("delta.columnMapping.mode", "id"))) {
      table.append(rows("id int", 1));
      table
          .write()
          .mergeSchema()
          .append(
              rows(
                  "ID int, s struct<b: string>, at timestamp_ntz not null",
                  2,
                  Row.of(Schema.parse("b string"), "x"),
                  LocalDateTime.of(2024, 1, 1, 0, 0)));
      assertThat(lines(table)).containsExactly("1,null,null", "2,{a=null, b=x},2024-01-01T00:00");
      assertThat(table.latest().properties()).containsEntry("delta.columnMapping.maxColumnId", "5");
      assertThat(table.latest().features()).contains("timestampNtz");
    }
  }

  @Test
  void anApplicationWritesEachVersionOnceAcrossRestarts() throws IOException {
    try (Table table = create(define("id int"))) {
      assertThat(table.write().application("job", 2).append(rows("id int", 1)).outcome())
          .isEqualTo(Outcome.COMMITTED);
      table.checkpoint();
    }
    try (Table table = Table.open(root.toString())) {
      assertThat(table.write().application("job", 2).append(rows("id int", 2)).outcome())
          .isEqualTo(Outcome.ALREADY_WRITTEN);
      assertThat(table.write().application("job", 1).overwrite(rows("id int", 3)).outcome())
          .isEqualTo(Outcome.ALREADY_WRITTEN);
      assertThat(lines(table)).containsExactly("1");
      assertThat(stored(root)).hasSize(1);
    }
  }

  @Test
  void oneBadAsynchronousBatchFailsAlone() {
    List<CompletableFuture<WriteResult>> results = new ArrayList<>();
    try (Table table =
        Table.create(
            root.toString(), define("id int"), TableOptions.defaults().withGroupCommit())) {
      for (int id = 0; id < 5; id++) {
        results.add(
            table
                .write()
                .application("job" + id, 1)
                .appendAsync(rows("id int", id == 2 ? "two" : id)));
      }
      assertThat(results.remove(2)).isCompletedExceptionally();
      assertThat(results)
          .allSatisfy(result -> assertThat(result.join().outcome()).isEqualTo(Outcome.COMMITTED));
      assertThat(lines(table)).containsExactly("0", "1", "3", "4");
    }
  }

  @Test
  void filesStayWhenTheOutcomeIsUnknown() {
    StoreSpy store = new StoreSpy();
    create(define("id int")).close();
    try (Table table = Table.open(root.toString(), TableOptions.defaults().withStores(store))) {
      store.once(
          "createIfAbsent",
          "1.json",
          call -> {
            call.run();
            throw new AssertionError("the process is in trouble");
          });
      assertThatThrownBy(() -> table.append(rows("id int", 1))).isNotNull();
    }
    try (Table table = Table.open(root.toString())) {
      assertThat(lines(table)).containsExactly("1");
    }
  }

  @Test
  void anOverwriteWithRowsThatWereAlreadyReadIsRefusedAndEmptiesNothing() {
    try (Table table = create(define("id long"))) {
      table.append(rows("id long", 1L));
      List<Rows> sources =
          List.of(rows("id long", 2L), table.latest().scan().rows(), Changes.of(table).rows());
      for (Rows source : sources) {
        table.write().mergeSchema().dryRun().overwrite(source);

        assertFails(ErrorCode.INVALID_INPUT, () -> table.write().mergeSchema().overwrite(source))
            .hasMessageContaining("only once");
      }
      assertThat(lines(table)).containsExactly("1");
    }
  }

  @Test
  void rowsThatFailToCloseDoNotHideTheirCommit() {
    Schema schema = Schema.parse("id long");
    Runnable failing =
        () -> {
          throw new IllegalStateException("the source is gone");
        };
    try (Table table = create(TableDefinition.of(schema))) {
      Rows source = Rows.of(schema, List.of(Row.of(schema, 1L)).iterator(), failing);

      assertThat(table.append(source).version()).isEqualTo(1);
    }
  }
}
