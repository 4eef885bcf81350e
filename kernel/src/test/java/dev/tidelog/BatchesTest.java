package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.BYTE;
import static dev.tidelog.schema.PrimitiveType.DATE;
import static dev.tidelog.schema.PrimitiveType.FLOAT;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;
import static dev.tidelog.schema.PrimitiveType.SHORT;
import static dev.tidelog.schema.PrimitiveType.STRING;
import static dev.tidelog.schema.PrimitiveType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.work.Operation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchesTest {
  @TempDir Path root;

  private static ColumnBatches batches(Rows rows) {
    return ColumnBatches.of(rows.schema(), Batching.of(rows), rows::close);
  }

  private static ColumnBatches texts(String column, int[]... values) {
    Schema schema = Schema.parse("id int, " + column + " string");
    ColumnBuilder ids = ColumnBuilder.of(INTEGER, 0);
    ColumnBuilder texts = ColumnBuilder.of(STRING, 0);
    for (int id = 0; id < values.length; id++) {
      byte[] bytes = new byte[values[id].length];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) values[id][i];
      }
      ids.addLong(id);
      texts.addBytes(bytes, 0, bytes.length);
    }
    return ColumnBatches.of(
        schema, List.of(ColumnBatch.of(schema, values.length, ids.build(), texts.build())));
  }

  @Test
  void typedValuesComeBackThroughTypedGetters() {
    Schema schema = Schema.parse("b boolean, n short, f float, d date, t timestamp, s string");
    ColumnBatch given =
        ColumnBatch.of(
            schema,
            2,
            ColumnBuilder.of(BOOLEAN, 2).addBoolean(true).addNull().build(),
            ColumnBuilder.of(SHORT, 2).addLong(-32768).add(7).build(),
            ColumnBuilder.of(FLOAT, 2).addDouble(1.5).addDouble(Double.NaN).build(),
            ColumnBuilder.of(DATE, 2).addLong(1).add(LocalDate.EPOCH).build(),
            ColumnBuilder.of(TIMESTAMP, 2).addLong(-1).addNull().build(),
            ColumnBuilder.of(STRING, 2)
                .add("é")
                .addBytes(new byte[] {'a', 'b', 'c'}, 1, 1)
                .build());
    try (Table table = Table.create(root.toString(), schema)) {
      assertThat(table.write().append(ColumnBatches.of(schema, List.of(given))).rowsAdded())
          .isEqualTo(2);

      assertThat(lines(table))
          .containsExactly(
              "null,7,NaN,1970-01-01,null,b",
              "true,-32768,1.5,1970-01-02,1969-12-31T23:59:59.999999Z,é");
      try (ColumnBatches batches = table.latest().scan().batches()) {
        ColumnBatch batch = batches.iterator().next();
        assertThat(batch.column("b").getBoolean(0)).isTrue();
        assertThat(batch.column("n").getLong(0)).isEqualTo(-32768);
        assertThat(batch.column("f").getDouble(0)).isEqualTo(1.5);
        assertThat(batch.column("t").getLong(0)).isEqualTo(-1);
        assertThat(batch.column("s").getBytes(1)).isEqualTo(ByteBuffer.wrap(new byte[] {'b'}));
        assertThat(batch.column("s").getBytes(1).isReadOnly()).isTrue();
        assertThat(batch.select(1, 0).select(1).column("d").getLong(0)).isEqualTo(1);
        assertFails(ErrorCode.INVALID_INPUT, () -> batch.column("t").getLong(1))
            .hasMessageContaining("null");
        assertFails(ErrorCode.INVALID_INPUT, () -> batch.column("f").getLong(0))
            .hasMessageContaining("float");
        assertFails(ErrorCode.INVALID_INPUT, batches::iterator).hasMessageContaining("only once");
      }
    }
  }

  @Test
  void whatDoesNotFitAVectorOrABatchIsRefused() {
    Schema schema = Schema.parse("id long");
    ColumnVector one = ColumnBuilder.of(LONG, 9).addLong(1).build();
    List<ThrowingCallable> misfits =
        List.of(
            () -> ColumnBuilder.of(BYTE, 1).addLong(128),
            () -> ColumnBuilder.of(DATE, 1).addLong(1L << 31),
            () -> ColumnBuilder.of(LONG, 1).addDouble(0.5),
            () -> ColumnBuilder.of(STRING, 1).addBoolean(true),
            () -> ColumnBuilder.of(new DecimalType(30, 0), 1).addBytes(new byte[1], 0, 1),
            () -> ColumnBatch.of(schema, 2, one),
            () -> ColumnBatch.of(schema, 1, one, one),
            () -> ColumnBatch.of(Schema.parse("id double"), 1, one),
            () ->
                ColumnBatches.of(
                        Schema.parse("other long"), List.of(ColumnBatch.of(schema, 1, one)))
                    .rows()
                    .toList());
    misfits.forEach(misfit -> assertFails(ErrorCode.INVALID_INPUT, misfit));
  }

  @Test
  void aScanOfBatchesSelectsFiltersAndStopsAtItsLimit() {
    try (Table table =
        Table.create(root.toString(), define("id int, p string").partitionedBy("p"))) {
      table.append(rows("id int, p string", 1, "a", 2, "a", 3, "a", 4, "a", 5, "b"));
      List<String> found = new ArrayList<>();
      try (ColumnBatches batches =
          table
              .latest()
              .scan()
              .select("p", "id")
              .where(Filter.parse("id IN (2, 3, 4)"))
              .limit(2)
              .batches()) {
        for (ColumnBatch batch : batches) {
          for (int row = 0; row < batch.size(); row++) {
            found.add(batch.column(0).get(row) + "" + batch.column(1).getLong(row));
          }
        }
      }
      assertThat(found).containsExactly("a2", "a3");
    }
  }

  @Test
  void batchesAreMatchedByNameConvertedAndCompleted() {
    String given = "s array<struct<b int, a string>>, at timestamp, ID int, code string";
    Schema member = Schema.parse("b int, a string");
    TableDefinition definition =
        define(
                "id long, code varchar(2), at timestamp, s array<struct<a string, b long, c date>>, more int")
            .partitionedBy("day(at)", "code");
    try (Table table = Table.create(root.toString(), definition)) {
      table
          .write()
          .append(
              batches(
                  rows(
                      given,
                      List.of(Row.of(member, 1, "x")),
                      Instant.EPOCH,
                      1,
                      "ab  ",
                      null,
                      null,
                      2,
                      "")));

      assertThat(lines(table))
          .containsExactly(
              "1,ab,1970-01-01T00:00:00Z,[{a=x, b=1, c=null}],null,1970-01-01",
              "2,null,null,null,null,null");
    }
  }

  @Test
  void theFirstBadRowOfALargeBatchIsNamed() {
    String given = "id long, s struct<a int>";
    Schema member = Schema.parse("a int");
    TableDefinition definition =
        define("id int not null, s struct<a int not null>")
            .withProperty("delta.constraints.positive", "id > 0");
    Map<String, Object[]> badRows =
        Map.of(
            "positive", new Object[] {0L, null},
            "id is NOT NULL", new Object[] {null, null},
            "s.a is NOT NULL", new Object[] {1L, Row.of(member, (Object) null)},
            "does not fit", new Object[] {1L << 40, null});
    try (Table table = Table.create(root.toString(), definition)) {
      badRows.forEach(
          (message, bad) -> {
            ColumnBuilder ids = ColumnBuilder.of(LONG, 0);
            ColumnBuilder structs = ColumnBuilder.of(member, 0);
            for (int row = 1; row <= 40_000; row++) {
              ids.add(row % 17_000 == 0 ? bad[0] : 1L);
              structs.add(row % 17_000 == 0 ? bad[1] : row % 2 == 0 ? null : Row.of(member, 1));
            }
            ColumnBatch batch =
                ColumnBatch.of(Schema.parse(given), 40_000, ids.build(), structs.build());
            assertFails(
                    ErrorCode.INVALID_INPUT,
                    () -> table.write().append(ColumnBatches.of(batch.schema(), List.of(batch))))
                .hasMessageContainingAll("Row 17000 ", message);
          });
      assertThat(table.latest().version()).isZero();
    }
  }

  @Test
  void textThatIsNotUtf8IsComparedAsBytesAndIsNeverSkipped() {
    try (Table table = Table.create(root.toString(), define("id int, s string"))) {
      table
          .write()
          .append(
              texts(
                  "s",
                  new int[] {0x80},
                  new int[] {0xC3, 0xA9},
                  new int[] {0xF0, 0x9F, 0x98, 0x80},
                  new int[] {0xFF}));

      Scan ids = table.latest().scan().select("id");
      assertThat(lines(ids.where(Filter.eq("s", "é")).rows())).containsExactly("1");
      assertThat(lines(ids.where(Filter.ge("s", "😀")).rows())).containsExactly("2", "3");
      assertThat(lines(ids.where(Filter.eq("s", "\uFFFD")).rows())).isEmpty();
    }
  }

  @Test
  void textThatIsNotUtf8CannotBeAPartitionValue() {
    try (Table table =
        Table.create(root.toString(), define("id int, p string").partitionedBy("p"))) {
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.write().append(texts("p", new int[] {'a'}, new int[] {0xFF})))
          .hasMessageContainingAll("Row 2", "not UTF-8");
    }
  }

  @Test
  void anOperationIsPlannedAnewForEachPreviewAndCommit() throws IOException {
    try (Table table = Table.create(root.toString(), define("id int"))) {
      table.append(rows("id int", 1, 2));
      table.append(rows("id int", 3));
      Operation<WriteResult> deleting = table.write().deleting(Filter.ge("id", 2));
      Operation<WriteResult> overwriting =
          table.write().overwriting(() -> rows("id int", 0), Filter.lt("id", 2));

      assertThat(deleting.preview().rowsRemoved()).isEqualTo(2);
      assertThat(overwriting.preview().rowsAdded()).isEqualTo(1);
      assertThat(table.write().compacting(Filter.all()).preview().removedFiles()).hasSize(2);
      assertThat(stored(root)).hasSize(2);

      table.append(rows("id int", 4));
      assertThat(deleting.commit().rowsRemoved()).isEqualTo(3);
      assertThat(overwriting.commit().rowsAdded()).isEqualTo(1);
      assertThat(lines(table)).containsExactly("0");
    }
  }
}
