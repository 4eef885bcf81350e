package dev.tidelog;

import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.operation.RowIdColumns;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletionVectorsTest {
  @TempDir Path root;

  private Table filled(TableDefinition definition, int count) {
    Table table = Table.create(root.toString(), definition);
    Random random = new Random(1);
    table.append(
        rows(
            "id long, v long",
            LongStream.range(0, count)
                .boxed()
                .flatMap(id -> Stream.of(id, random.nextLong()))
                .toArray()));
    return table;
  }

  private static TableDefinition withVectors() {
    return define("id long, v long").withProperty("delta.enableDeletionVectors", "true");
  }

  @Test
  void vectorsAddUpUntilMostOfTheFileIsHidden() {
    try (Table table = filled(withVectors(), 10)) {
      String path = files(table).get(0).path();
      WriteResult first = table.delete(Filter.lt("id", 2));
      assertThat(List.of(first.rowsRemoved(), first.filesAdded(), first.removedFiles()))
          .containsExactly(2L, 0, List.of());
      table.delete(Filter.lt("id", 5));
      AddFile hiding = files(table).get(0).action();
      assertThat(List.of(hiding.path(), hiding.deletionVector().cardinality()))
          .containsExactly(path, 5L);
      assertThat(hiding.stats()).contains("\"numRecords\":10", "\"tightBounds\":false");
      assertThat(table.delete(Filter.eq("id", 9)).removedFiles()).containsExactly(path);
      assertThat(files(table).get(0).action().deletionVector()).isNull();
      assertThat(lines(table.latest().scan().select("id").rows()))
          .containsExactly("5", "6", "7", "8");
      table.delete(Filter.eq("id", 5));
      table.delete(Filter.gt("id", 5));
      assertThat(files(table)).isEmpty();
      assertThat(Recovery.at(root.toString()).check(Depth.CONTENT).findings()).isEmpty();
    }
  }

  @Test
  void aTableThatDoesNotEnableThemGetsNone() throws IOException {
    try (Table table = filled(withVectors(), 10)) {
      table.write().set(Map.of("delta.enableDeletionVectors", "false"));
      table.delete(Filter.eq("id", 1));
      assertThat(stored(root)).hasSize(2).allMatch(path -> path.toString().endsWith(".parquet"));
    }
  }

  @Test
  void rowIdsOutliveAnUpsertAndTheCompactionOfItsFile() {
    int count = 160_000;
    try (Table table =
        filled(withVectors().withProperty("delta.enableRowTracking", "true"), count)) {
      // One file then holds updated rows, whose ids it stores, and inserted ones, whose ids it
      // implies.
      table
          .write()
          .upsert(table.latest().scan().where(Filter.parse("id > 1")).rows())
          .key("id")
          .run();
      table
          .write()
          .execute(
              "MERGE INTO t USING (SELECT id + 10 AS id, v FROM delta.`"
                  + root
                  + "`) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
      // Compaction rewrites a large file only together with one of about its size.
      table
          .write()
          .execute(
              "MERGE INTO t USING (SELECT -1 - id AS id, v FROM delta.`"
                  + root
                  + "`) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *");
      Map<Long, List<Long>> before = idsAndVersions(table);
      assertThat(List.of(before.get(1L), before.get(5L), before.get(77L)))
          .containsExactly(List.of(1L, 1L), List.of(5L, 2L), List.of(77L, 3L));
      table.write().compact();
      assertThat(files(table)).hasSize(1);
      assertThat(idsAndVersions(table).equals(before)).isTrue();
    }
  }

  private static Map<Long, List<Long>> idsAndVersions(Table table) {
    LogState state = table.latest().state();
    RowIdColumns ids = new RowIdColumns(state.metadata().schema(), state);
    Map<Long, List<Long>> found = new HashMap<>();
    for (DataFile file : files(table)) {
      try (ColumnBatches batches = DataFileReader.of(state).read(file.action(), ids.read())) {
        for (ColumnBatch read : batches) {
          ColumnBatch batch = ids.copied(file.action(), read);
          IntStream.range(0, batch.size())
              .mapToObj(batch::row)
              .forEach(row -> found.put(row.getLong(0), List.of(row.getLong(2), row.getLong(3))));
        }
      }
    }
    return found;
  }
}
