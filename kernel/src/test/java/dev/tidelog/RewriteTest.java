package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewriteTest {
  private static final String COLUMNS = "id int, p string";

  @TempDir Path root;

  private Table filled(String... enabled) {
    TableDefinition definition = define(COLUMNS).partitionedBy("p");
    for (String property : enabled) {
      definition = definition.withProperty(property, "true");
    }
    Table table = Table.create(root.toString(), definition);
    table.append(rows(COLUMNS, 1, "a", 2, "a", null, "a", 3, "b"));
    return table;
  }

  private static List<String> changes(Table table, long version) {
    return lines(Changes.of(table).fromVersion(version).toVersion(version).rows()).stream()
        .map(line -> line.replaceFirst("(,[^,]*){2}$", ""))
        .toList();
  }

  @Test
  void deletingKeepsRowsForWhichTheConditionIsUnknown() {
    try (Table table = filled()) {
      WriteResult result = table.delete(Filter.parse("id <> 2"));
      assertThat(lines(table)).containsExactly("2,a", "null,a");
      assertThat(result.rowsRemoved()).isEqualTo(2);
      assertThat(result.filesAdded()).isEqualTo(1);
      assertThat(table.delete(Filter.eq("id", 9)).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
    }
  }

  @Test
  void deletingWholePartitionsReadsNoData() throws IOException {
    try (Table table = filled()) {
      Files.delete(stored(root).get(0));
      assertThat(table.delete(Filter.eq("p", "a")).rowsRemoved()).isEqualTo(3);
      assertThat(lines(table)).containsExactly("3,b");
    }
  }

  @Test
  void overwritingARangeRefusesRowsOutsideIt() {
    try (Table table = filled()) {
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.write().overwrite(rows(COLUMNS, 9, "b"), Filter.eq("p", "a")))
          .hasMessageContaining("outside");
      table.write().overwrite(rows(COLUMNS, 9, "a"), Filter.eq("p", "a"));
      assertThat(lines(table)).containsExactly("3,b", "9,a");
    }
  }

  @Test
  void theChangeFeedShowsOnlyRowsThatChanged() {
    try (Table table = filled("delta.enableChangeDataFeed")) {
      long overwrite = table.write().overwrite(rows(COLUMNS, 7, "c"), Filter.ge("id", 2)).version();
      assertThat(changes(table, overwrite))
          .containsExactly("2,a,delete", "3,b,delete", "7,c,insert");
      assertThat(changes(table, table.delete(Filter.isNull("id")).version()))
          .containsExactly("null,a,delete");
      table.append(rows(COLUMNS, 8, "c"));
      assertThat(changes(table, table.write().compact().version())).isEmpty();
    }
  }

  @Test
  void aDryRunReportsTheSameAndChangesNothing() throws IOException {
    try (Table table = filled("delta.enableChangeDataFeed")) {
      table.append(rows(COLUMNS, 4, "b"));
      List<Function<Write, WriteResult>> operations =
          List.of(
              Write::compact,
              write -> write.delete(Filter.eq("id", 1)),
              write -> write.overwrite(rows(COLUMNS, 5, "x", 6, "y")),
              write -> write.restore(table.atVersion(1)),
              write -> write.set(Map.of("k", "v")));
      for (Function<Write, WriteResult> operation : operations) {
        List<Path> before = stored(root);
        WriteResult preview = operation.apply(table.write().dryRun());
        assertThat(stored(root)).isEqualTo(before);
        WriteResult real = operation.apply(table.write());
        assertThat(preview.outcome()).isEqualTo(Outcome.PREVIEW);
        assertThat(real.version()).isEqualTo(preview.version() + 1);
        assertThat(real)
            .usingRecursiveComparison()
            .ignoringFields("outcome", "version", "commit")
            .isEqualTo(preview);
      }
    }
  }

  @Test
  void anAppendOnlyTableCanOnlyBeCompacted() throws IOException {
    try (Table table = filled("delta.appendOnly")) {
      table.append(rows(COLUMNS, 4, "b"));
      assertFails(ErrorCode.INVALID_INPUT, () -> table.delete(Filter.eq("id", 1)))
          .hasMessageContaining("appendOnly");
      assertFails(ErrorCode.INVALID_INPUT, () -> table.overwrite(rows(COLUMNS)))
          .hasMessageContaining("appendOnly");
      assertFails(ErrorCode.INVALID_INPUT, () -> table.write().restore(table.atVersion(0)))
          .hasMessageContaining("appendOnly");
      assertThat(stored(root)).hasSize(3);
      assertThat(table.write().compact().removedFiles()).hasSize(2);
      assertThat(table.write().compact().outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
      assertThat(lines(table)).hasSize(5);
    }
  }

  @Test
  void copiedRowsKeepTheirIdsAndCommitVersions() {
    try (Table table = Table.create(root.toString(), define("id int"))) {
      table.append(rows("id int", 10, 11, 12));
      table.write().set(Map.of("delta.enableRowTracking", "true"));
      table.append(rows("id int", 13));
      table.delete(Filter.eq("id", 11));
      table.write().compact();
      assertThat(files(table)).hasSize(1);
      assertThat(lines(ParquetFiles.read(root.resolve(files(table).get(0).path()))))
          .containsExactly("10,0,2", "12,2,2", "13,3,3");
    }
  }

  @Test
  void restoringBringsBackRowsAndSchemaButKeepsTimeAndPolicy() {
    try (Table table =
        Table.create(
            root.toString(),
            define("id int").withProperty("delta.enableInCommitTimestamps", "false"))) {
      table.append(rows("id int", 1));
      table
          .write()
          .set(
              Map.of(
                  "delta.enableInCommitTimestamps", "true", "owner", "me", "tidelog.note", "kept"));
      table
          .write()
          .replace(
              define("name string, n int").partitionedBy("n"), rows("name string, n int", "x", 2));
      assertThat(lines(table)).containsExactly("x,2");
      assertThat(table.latest().properties()).containsEntry("owner", "me");

      WriteResult result = table.write().restore(table.atVersion(1));
      assertThat(lines(table)).containsExactly("1");
      assertThat(result.commit().orElseThrow().timestampSource())
          .isEqualTo(TimestampSource.IN_COMMIT);
      assertThat(table.latest().properties())
          .doesNotContainKey("owner")
          .containsEntry("tidelog.note", "kept")
          .containsEntry("delta.inCommitTimestampEnablementVersion", "2");
    }
  }

  @Test
  void aRestoreThatNeedsAVacuumedFileNamesItAndCommitsNothing() throws IOException {
    try (Table table = filled()) {
      String gone = table.delete(Filter.eq("p", "b")).removedFiles().get(0);
      Files.delete(root.resolve(gone));
      assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> table.write().restore(table.atVersion(1)))
          .hasMessageContaining(gone);
      assertThat(table.latest().version()).isEqualTo(2);
    }
  }

  @Test
  void onlyASnapshotThatIsStillInThisTablesLogCanBeRestored(@TempDir Path elsewhere)
      throws IOException {
    try (Table table = filled();
        Table other = Table.create(elsewhere.toString(), define(COLUMNS))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> table.write().restore(other.latest()));
      Snapshot first = table.atVersion(0);
      table.checkpoint();
      Files.delete(root.resolve("_delta_log/00000000000000000000.json"));
      assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> table.write().restore(first));
    }
  }

  @Test
  void anOverwriteThatLosesToAnAppendInItsRangeTakesItsFilesBack() throws IOException {
    StoreSpy store = new StoreSpy();
    try (Table other = filled();
        Table table = Table.open(root.toString(), TableOptions.defaults().withStores(store))) {
      store.once(
          "create",
          ".parquet",
          call -> {
            other.append(rows(COLUMNS, 1, "a"));
            return call.run();
          });
      assertFails(
              ErrorCode.CONFLICT,
              () -> table.write().overwrite(rows(COLUMNS), Filter.parse("p = 'a' and id = 1")))
          .hasMessageContaining("version 2");
      assertThat(stored(root)).hasSize(3);

      store.once(
          "create",
          ".parquet",
          call -> {
            other.overwrite(rows(COLUMNS, 1, "a", 2, "a"));
            return call.run();
          });
      assertFails(ErrorCode.CONFLICT, () -> table.write().compact());
      store.once(
          "create",
          ".parquet",
          call -> {
            other.append(rows(COLUMNS, 1, "b"));
            return call.run();
          });
      table.delete(Filter.parse("p = 'a' and id = 1"));
      assertThat(lines(table)).containsExactly("1,b", "2,a");
    }
  }
}
