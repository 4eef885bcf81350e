package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.RawTable;
import dev.tidelog.fixture.Tables;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
  private static final Metadata TABLE =
      RawTable.metadata("id long, part string", "part")
          .withProperty("delta.enableChangeDataFeed", "true");
  private static final Map<String, String> PART = Map.of("part", "a");

  @TempDir Path folder;
  private RawTable raw;

  @BeforeEach
  void createTable() throws IOException {
    raw = new RawTable(folder, TABLE);
  }

  private List<Row> rows(UnaryOperator<Changes> query) {
    try (Table table = raw.open()) {
      return query.apply(Changes.of(table)).rows().toList();
    }
  }

  private List<String> changes(UnaryOperator<Changes> query) {
    return rows(query).stream()
        .map(
            row ->
                row.get("_commit_version")
                    + " "
                    + row.get("_change_type")
                    + " "
                    + row.get("part")
                    + row.get("id"))
        .toList();
  }

  @Test
  void addsAreInsertsRemovesAreDeletesAndCompactionIsNothing() throws IOException {
    AddFile first = raw.ids(PART, 1);
    AddFile compacted = raw.ids(PART, 1);
    raw.commit(first);
    raw.commit(first.remove(false), compacted.withDataChange(false));
    raw.commit(new RemoveFile(compacted.path(), 1L, true, null, null, null, null, null));

    assertThat(changes(all -> all)).containsExactly("1 insert a1", "3 delete a1");
  }

  @Test
  void aSwappedDeletionVectorChangesOnlyTheRowsThatDiffer() throws IOException {
    AddFile whole = raw.ids(PART, 0, 1, 2, 3);
    AddFile first = raw.without(whole, 0, 1);
    AddFile second = raw.without(whole, 1, 2);
    raw.commit(whole);
    raw.commit(whole.remove(true), first);
    raw.commit(first.remove(true), second);
    raw.commit(second.remove(true));

    assertThat(changes(all -> all.fromVersion(2)))
        .containsExactly(
            "2 delete a0",
            "2 delete a1",
            "3 delete a2",
            "3 insert a0",
            "4 delete a0",
            "4 delete a3");
  }

  @Test
  void changeFilesStandForTheirWholeCommit() throws IOException {
    Schema stored = Schema.parse("id long, _change_type string");
    AddFile feed =
        raw.file(stored, PART, List.of(List.of(Row.of(stored, 7L, "update_postimage"))), null);
    raw.commit(raw.ids(PART, 7, 8), new ChangeFile(feed.path(), PART, feed.size(), Map.of()));

    assertThat(changes(all -> all)).containsExactly("1 update_postimage a7");
  }

  @Test
  void aMergeThatChangedNoRowHasNoChanges() throws IOException {
    Map<String, String> metrics =
        Map.of(
            "numTargetRowsInserted", "0", "numTargetRowsUpdated", "0", "numTargetRowsDeleted", "0");
    JsonObject merge =
        JsonObject.EMPTY
            .with("operation", "MERGE")
            .with("operationMetrics", JsonObject.ofTexts(metrics));
    raw.commit(new CommitInfo(merge), raw.ids(PART, 1));

    assertThat(changes(all -> all)).isEmpty();
  }

  @Test
  void timesSelectAndStampCommitsAsTimeTravelDoes() throws IOException {
    for (int version = 1; version <= 3; version++) {
      raw.commit(raw.ids(PART, version));
    }

    assertThat(rows(all -> all.since(RawLog.at(1001)).until(RawLog.at(2999))))
        .extracting(row -> row.get("_commit_timestamp"))
        .containsExactly(RawLog.at(2000));
    assertThat(changes(all -> all.since(RawLog.at(1001)).until(RawLog.at(1999)))).isEmpty();
    assertFails(ErrorCode.INVALID_INPUT, () -> rows(all -> all.fromVersion(2).toVersion(1)));
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> rows(all -> all.fromVersion(4)));
  }

  @Test
  void anAddedColumnIsNullInEarlierChangesAndARetypedOneIsRefused() throws IOException {
    raw.commit(raw.ids(PART, 1));
    raw.commit(
        TABLE.withNewSchema(Schema.parse("id long, part string, more int"), List.of("part")));

    assertThat(rows(all -> all.toVersion(1)).get(0).get("more")).isNull();

    raw.commit(TABLE.withNewSchema(Schema.parse("id string, part string"), List.of("part")));

    assertFails(ErrorCode.INVALID_INPUT, () -> rows(all -> all)).hasMessageContaining("retyped");
    assertThat(changes(all -> all.toVersion(2))).containsExactly("1 insert a1");
  }

  @Test
  void oldRowsComeBeforeNewOnesHoweverAnEngineMixedItsChangeFiles() throws IOException {
    Schema stored = Schema.parse("id long, _change_type string");
    List<Action> feed = new ArrayList<>();
    for (List<Row> file :
        List.of(
            List.of(Row.of(stored, 1L, "insert")),
            List.of(
                Row.of(stored, 2L, "update_postimage"),
                Row.of(stored, 2L, "update_preimage"),
                Row.of(stored, 3L, null),
                Row.of(stored, 1L, "delete")))) {
      AddFile written = raw.file(stored, PART, List.of(file), null);
      feed.add(new ChangeFile(written.path(), PART, written.size(), Map.of()));
    }
    raw.commit(feed.toArray(new Action[0]));
    assertThat(changes(all -> all))
        .containsExactly(
            "1 update_preimage a2",
            "1 delete a1",
            "1 insert a1",
            "1 update_postimage a2",
            "1 null a3");
  }

  @ParameterizedTest
  @CsvSource({"true, none, 2", "true, name, 2", "true, id, 2", "true, none, 1", "false, none, 1"})
  void anOverwriteGivesItsDeleteBeforeItsInsert(
      String feed, String mapping, int rowsInFile, @TempDir Path own) {
    TableDefinition definition =
        Tables.define("id int")
            .withProperty("delta.enableChangeDataFeed", feed)
            .withProperty("delta.columnMapping.mode", mapping);
    try (Table table = Table.create(own.toString(), definition)) {
      table
          .write()
          .append(rowsInFile == 1 ? Tables.rows("id int", 1) : Tables.rows("id int", 1, 2));
      table.write().overwrite(Tables.rows("id int", 1), Filter.eq("id", 1));
      assertThat(Changes.of(table).fromVersion(2).rows().toList())
          .extracting(row -> row.get("_change_type"))
          .containsExactly("delete", "insert");
    }
  }
}
