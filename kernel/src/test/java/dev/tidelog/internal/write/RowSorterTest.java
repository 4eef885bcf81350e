package dev.tidelog.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.fixture.RandomVectors;
import dev.tidelog.fixture.Tables;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSorterTest {
  @TempDir Path folder;

  /** A budget of 1 spills every batch, which takes more than one round of merging. */
  @ParameterizedTest
  @ValueSource(longs = {1, 200_000, RowSorter.DEFAULT_BUDGET})
  void everyValueStaysWithItsKeyWhateverTheBudget(long budget) throws IOException {
    RandomVectors vectors = new RandomVectors(budget);
    List<Field> fields = new ArrayList<>(vectors.fields());
    fields.add(Field.of("sorted_by", PrimitiveType.LONG));
    Schema schema = new Schema(fields);
    List<ColumnBatch> sorted = new ArrayList<>();
    List<String> given = new ArrayList<>();
    try (Store store = Stores.standard(Map.of()).open(folder.toUri())) {
      RowSorter sorter =
          new RowSorter(
              new StagedFiles(TableRoot.over(store), WriteSettings.of((before, after) -> {})),
              schema,
              budget);
      for (int i = 0; i < 20; i++) {
        ColumnBatch batch =
            Batching.batch(schema, 50, column -> vectors.vector(schema.field(column).type(), 50));
        given.addAll(spell(batch));
        sorter.add(batch);
      }
      assertThat(Tables.stored(folder).isEmpty()).isEqualTo(budget == RowSorter.DEFAULT_BUDGET);
      sorter.finish(sorted::add);
    }
    assertThat(sorted.stream().flatMap(batch -> spell(batch).stream()).sorted().toList())
        .isEqualTo(given.stream().sorted().toList());
    assertThat(
            sorted.stream()
                .flatMap(
                    batch ->
                        IntStream.range(0, batch.size())
                            .mapToObj(row -> (Long) batch.column("sorted_by").get(row)))
                .toList())
        .isSortedAccordingTo(Comparator.nullsFirst(Long::compare));
    assertThat(Tables.stored(folder)).isEmpty();
  }

  private static List<String> spell(ColumnBatch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(
            row ->
                IntStream.range(0, batch.schema().size())
                    .mapToObj(column -> RandomVectors.spell(Vector.of(batch, column), row))
                    .toList()
                    .toString())
        .toList();
  }
}
