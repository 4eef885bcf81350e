package dev.tidelog;

import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.Footers;
import dev.tidelog.fixture.RandomVectors;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction and deletion keep every value's bytes, whether they decode a column or copy it. */
class RewritePropertyTest {
  private static final int ROWS = 600;
  private static final int FILES = 3;

  /** With this much more in each row, a row group is large enough to be copied. */
  private static final int BALLAST_BYTES = 2000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
  void aRewriteKeepsEveryValuesBytes(int seed) throws IOException {
    boolean large = seed % 2 == 0;
    RandomVectors random = new RandomVectors(seed * 7919L);
    List<Field> fields = new ArrayList<>(Schema.parse("id long, ballast binary").fields());
    fields.addAll(random.fields());
    Schema schema = new Schema(fields);
    TableDefinition definition =
        TableDefinition.of(schema)
            .withProperty("delta.dataSkippingNumIndexedCols", "-1")
            .withProperty("delta.enableChangeDataFeed", "true")
            .withProperty("delta.enableRowTracking", Boolean.toString(seed % 4 >= 2))
            .withProperty("delta.columnMapping.mode", List.of("none", "name", "id").get(seed % 3));
    List<ColumnBatch> batches =
        IntStream.range(0, FILES)
            .mapToObj(file -> batch(schema, random, file, large ? BALLAST_BYTES : 0))
            .toList();
    Map<Long, String> expected = spell(ColumnBatches.of(schema, batches), schema.size());

    try (Table table = Table.create(folder.toString(), definition)) {
      batches.forEach(batch -> table.write().append(ColumnBatches.of(schema, List.of(batch))));
      assertHolds(table, expected);

      table.write().compact();
      assertHolds(table, expected);
      DataFile merged = files(table).get(0);
      assertThat(files(table)).hasSize(1);
      assertThat(rowGroups(merged)).isEqualTo(large ? FILES : 1);

      // The first row group loses rows, and the others can be copied again.
      long version = table.delete(Filter.parse("id < 100 AND id % 3 = 0")).version();
      Map<Long, String> deleted = new TreeMap<>(expected);
      deleted.keySet().removeIf(id -> id >= 100 || id % 3 != 0);
      Map<Long, String> kept = new TreeMap<>(expected);
      kept.keySet().removeAll(deleted.keySet());
      assertHolds(table, kept);
      assertThat(rowGroups(files(table).get(0))).isEqualTo(large ? FILES : 1);
      Rows changes = Changes.of(table).fromVersion(version).rows();
      assertThat(spell(ColumnBatches.behind(changes).orElseThrow(), schema.size()))
          .isEqualTo(deleted);

      table.write().overwrite(ColumnBatches.of(schema, batches).rows());
      assertThat(merged.statistics()).isEqualTo(files(table).get(0).statistics());
    }
  }

  private static ColumnBatch batch(
      Schema schema, RandomVectors random, int file, int ballastBytes) {
    ColumnBuilder ids = ColumnBuilder.of(PrimitiveType.LONG, ROWS);
    ColumnBuilder ballast = ColumnBuilder.of(PrimitiveType.BINARY, ROWS);
    Random noise = new Random(file);
    byte[] bytes = new byte[ballastBytes];
    for (int row = 0; row < ROWS; row++) {
      noise.nextBytes(bytes);
      ids.addLong((long) file * ROWS + row);
      ballast.addBytes(bytes, 0, bytes.length);
    }
    return Batching.batch(
        schema,
        ROWS,
        i ->
            i == 0
                ? ids.build()
                : i == 1 ? ballast.build() : random.vector(schema.field(i).type(), ROWS));
  }

  private static void assertHolds(Table table, Map<Long, String> expected) {
    Scan scan = table.latest().scan();
    Map<Long, String> found = spell(scan.batches(), scan.schema().size());
    assertThat(found.keySet()).isEqualTo(expected.keySet());
    expected.forEach((id, row) -> assertThat(found.get(id)).isEqualTo(row));
  }

  private static Map<Long, String> spell(ColumnBatches batches, int columns) {
    Map<Long, String> rows = new TreeMap<>();
    try (batches) {
      for (ColumnBatch batch : batches) {
        for (int row = 0; row < batch.size(); row++) {
          StringJoiner values = new StringJoiner(" ");
          for (int column = 0; column < columns; column++) {
            values.add(RandomVectors.spell(Vector.of(batch, column), row));
          }
          assertThat(rows.put(batch.column("id").getLong(row), values.toString())).isNull();
        }
      }
    }
    return rows;
  }

  private int rowGroups(DataFile file) throws IOException {
    return Footers.of(folder.resolve(file.path())).getRow_groupsSize();
  }
}
