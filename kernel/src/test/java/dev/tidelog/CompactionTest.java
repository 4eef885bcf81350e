package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.work.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
  private static final String COLUMNS = "id long, s struct<y: double>, noise string";
  private static final Schema SCHEMA = Schema.parse(COLUMNS);
  private static final int TARGET = 40_000;

  @TempDir Path root;

  private final Random random = new Random(1);

  /** Appends rows of about 30 stored bytes, with ids and numbers in no order. */
  private void append(Table table, int count) {
    table.append(
        Stream.generate(
                () ->
                    Row.of(
                        SCHEMA,
                        (long) random.nextInt(1_000_000),
                        Row.of((Schema) SCHEMA.field("s").type(), random.nextDouble() - 0.5),
                        new UUID(random.nextLong(), random.nextLong()).toString()))
            .limit(count)
            .collect(Collectors.toSet()));
  }

  private Table scattered(TableDefinition definition) {
    Table table =
        Table.create(
            root.toString(),
            definition.withProperty("delta.targetFileSize", Integer.toString(TARGET)));
    IntStream.range(0, 4).forEach(i -> append(table, 5000));
    return table;
  }

  private static long filesFor(Table table, Filter filter) {
    try (Stream<DataFile> files = table.latest().scan().where(filter).files()) {
      return files.count();
    }
  }

  @Test
  void maintenanceRewritesALargeFileOnlyWithHalfItsSizeInOthers() {
    try (Table table = Table.create(root.toString(), define(COLUMNS))) {
      append(table, 10_000);
      String large = files(table).get(0).path();
      IntStream.range(0, 12).forEach(i -> append(table, 1));
      assertThat(Maintenance.of(table).maintain().compactedFiles()).isEqualTo(12);
      assertThat(files(table)).extracting(DataFile::path).hasSize(2).contains(large);
      assertThat(table.write().compact().outcome()).isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
      append(table, 6000);
      assertThat(table.write().compact().removedFiles()).hasSize(3).contains(large);
    }
  }

  @Test
  void clusteringByOneColumnGivesFilesOfTheTargetSizeThatDoNotOverlap() {
    try (Table table = scattered(define(COLUMNS))) {
      List<String> before = lines(table);
      Operation<WriteResult> clustering = table.write().clustering(Filter.all(), List.of("id"));
      assertThat(clustering.preview().removedFiles()).isEqualTo(clustering.commit().removedFiles());
      assertThat(lines(table)).isEqualTo(before);
      assertThat(files(table).stream().map(DataFile::size).sorted().skip(1))
          .hasSizeGreaterThan(9)
          .allMatch(size -> size > TARGET * 0.7 && size < TARGET * 1.1);
      assertThat(
              LongStream.range(0, 20).map(i -> filesFor(table, Filter.eq("id", i * 50_021))).max())
          .hasValue(1);
      assertThat(clustering.commit().outcome()).isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
    }
  }

  @Test
  void aClusteredTableSkipsFilesByEachOfItsColumnsAndSortsOnlyWhatIsNew() {
    try (Table table =
        scattered(define(COLUMNS).withProperty("delta.columnMapping.mode", "name"))) {
      table.write().alter().clusterBy("id", "s.y").renameColumn("s.y", "z").commit();
      table.write().compact();
      long all = files(table).size();
      assertThat(filesFor(table, Filter.eq("id", 100_000))).isBetween(1L, all / 2);
      assertThat(filesFor(table, Filter.eq("s.z", -0.4))).isBetween(1L, all / 2);
      table.append(rows("id long", 1L));
      table.append(rows("id long", 2L));
      assertThat(table.write().compact().removedFiles()).hasSize(2);
      assertThat(table.write().compact().outcome()).isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
    }
  }

  @Test
  void clusteringStaysWithinPartitionsAndLeavesHiddenRowsOut() {
    String columns = "name string, p int";
    try (Table table =
        Table.create(
            root.toString(),
            define(columns)
                .partitionedBy("p")
                .withProperty("delta.enableDeletionVectors", "true"))) {
      table.append(rows(columns, "é", 1, "b", 1, null, 1, "gone", 1, "a", 1, "z", 2));
      table.delete(Filter.eq("name", "gone"));
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.write().clustering(Filter.all(), List.of("p")).commit())
          .hasMessageContaining("partition column");
      assertThat(
              table.write().clustering(Filter.eq("p", 1), List.of("name")).commit().removedFiles())
          .hasSize(1);
      assertThat(table.latest().scan().where(Filter.eq("p", 1)).rows().toList())
          .extracting(row -> row.get("name"))
          .containsExactly(null, "a", "b", "é");
    }
  }

  @Test
  void overwritingPartitionsReplacesThoseThatHaveRows() {
    String columns = "id int, a string, b int";
    try (Table table = Table.create(root.toString(), define(columns).partitionedBy("a", "b"))) {
      table.append(rows(columns, 1, "x", 1, 2, "x", 2, 3, "y", 1, 4, null, 1));
      assertThat(table.write().overwritePartitions(rows(columns)).outcome())
          .isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
      WriteResult preview =
          table.write().dryRun().overwritePartitions(rows(columns, 5, "x", 2, 6, "", 1, 7, "z", 1));
      WriteResult done =
          table.write().overwritePartitions(rows(columns, 5, "x", 2, 6, "", 1, 7, "z", 1));
      assertThat(done.removedFiles()).hasSize(2).isEqualTo(preview.removedFiles());
      assertThat(lines(table)).containsExactly("1,x,1", "3,y,1", "5,x,2", "6,null,1", "7,z,1");
    }
  }

  @Test
  void overwritingPartitionsConflictsOnlyWithWritesToThem() {
    String columns = "id int, p int";
    try (Table table = Table.create(root.toString(), define(columns).partitionedBy("p"));
        Table other = Table.open(root.toString())) {
      Function<Integer, Rows> racing =
          partition ->
              Rows.of(
                  Schema.parse(columns),
                  () ->
                      Stream.of(1)
                          .map(
                              id -> {
                                other.append(rows(columns, 9, partition));
                                return Row.of(Schema.parse(columns), id, 1);
                              })
                          .iterator());
      table.write().overwritePartitions(racing.apply(2));
      assertFails(ErrorCode.CONFLICT, () -> table.write().overwritePartitions(racing.apply(1)));
      assertThat(lines(table)).containsExactly("1,1", "9,1", "9,2");
    }
  }

  @Test
  void aTableWithoutPartitionsHasNoneToOverwrite() {
    try (Table table = Table.create(root.toString(), define("id int"))) {
      assertFails(
              ErrorCode.INVALID_INPUT, () -> table.write().overwritePartitions(rows("id int", 1)))
          .hasMessageContaining("no partitions");
    }
  }
}
