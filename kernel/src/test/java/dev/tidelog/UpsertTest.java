package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpsertTest {
  private static final String EVENTS = "id long, seq long, v string, op string";

  @TempDir Path root;
  private Table table;

  @BeforeEach
  void create() {
    table = Table.create(root.toString(), Schema.parse("id long, seq long, v string"));
  }

  @AfterEach
  void close() {
    table.close();
  }

  private static Upsert events(Write write, Rows rows) {
    return write.upsert(rows).key("id").latestBy("seq").deleteWhen(Filter.eq("op", "d"));
  }

  private ChangeResult apply(Object... values) {
    return events(table.write(), rows(EVENTS, values)).run();
  }

  @Test
  void theNewestEventWinsInTheBatchAndAgainstTheStoredRow() {
    apply(
        1, 2, "new", "u", 1, 1, "old", "u", 2, 5, "kept", "u", 3, 5, "doomed", "u", null, 1,
        "no key", "u");
    ChangeResult result =
        apply(
            1,
            2,
            "tie",
            "u",
            1,
            2,
            "later tie",
            "u",
            2,
            4,
            null,
            "d",
            3,
            6,
            null,
            "d",
            4,
            1,
            "brief",
            "u",
            4,
            2,
            null,
            "d",
            null,
            2,
            "again",
            "u");
    assertThat(List.of(result.rowsInserted(), result.rowsUpdated(), result.rowsDeleted()))
        .containsExactly(0L, 2L, 1L);
    assertThat(lines(table)).containsExactly("1,2,later tie", "2,5,kept", "null,2,again");
  }

  @Test
  void aLateEventForADeletedKeyInsertsItAgain() {
    apply(1, 1, "first", "u");
    apply(1, 3, null, "d");
    apply(1, 2, "late", "u");
    assertThat(lines(table)).containsExactly("1,2,late");
  }

  @Test
  void rowsThatCannotBeOrderedOrStoredAreRefusedByName() {
    assertFails(
            ErrorCode.INVALID_INPUT,
            () -> table.write().upsert(rows("id int", 4711, 1, 4711)).key("id").run())
        .hasMessageContaining("id = '4711'");
    assertFails(ErrorCode.INVALID_INPUT, () -> apply(7, null, "v", "u"))
        .hasMessageContaining("id = '7'} has no seq");
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().upsert(rows("id int", 1)).run())
        .hasMessageContaining("needs a key");
    assertFails(
            ErrorCode.INVALID_INPUT, () -> table.write().upsert(rows("seq int", 1)).key("id").run())
        .hasMessageContaining("rows have no column 'id'");
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().upsert(rows(EVENTS)).key("id").run())
        .hasMessageContaining("no column 'op'");
    assertFails(
            ErrorCode.INVALID_INPUT,
            () ->
                table
                    .write()
                    .upsert(rows(EVENTS))
                    .key("id")
                    .latestBy("op")
                    .ignoreExtraColumns()
                    .run())
        .hasMessageContaining("to compare with");
    assertThat(table.latest().version()).isZero();
  }

  @Test
  void aMergedSchemaGainsNewColumnsButNotTheOneThatMarksDeletes() {
    apply(1, 1, "kept", "u");
    events(
            table.write().mergeSchema(),
            rows("id long, seq long, op string, extra int", 1, 2, "u", 9))
        .run();
    assertThat(lines(table)).containsExactly("1,2,kept,9");
  }

  @Test
  void aDryRunWritesNothingAndARepeatedBatchIsSkipped() throws IOException {
    apply(1, 1, "a", "u");
    List<Path> before = stored(root);
    Write once = table.write().application("cdc", 7);
    assertThat(events(once, rows(EVENTS, 1, 2, "b", "u")).preview())
        .hasToString("PREVIEW at version 1: 0 inserted, 1 updated, 0 deleted");
    assertThat(stored(root)).isEqualTo(before);
    assertThat(events(once, rows(EVENTS, 1, 0, "stale", "u")).run())
        .hasToString("COMMITTED at version 2: 0 inserted, 0 updated, 0 deleted");
    assertThat(events(once, rows(EVENTS, 1, 3, "c", "u")).run())
        .hasToString("ALREADY_WRITTEN at version 2: 0 inserted, 0 updated, 0 deleted");
  }

  @Test
  void eventsBeyondMemoryAreOrderedAcrossPieces() {
    Random random = new Random(1);
    Map<Integer, Integer> newest = new HashMap<>();
    Map<Integer, String> expected = new HashMap<>();
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < 30_000; i++) {
      int id = random.nextInt(5000);
      int seq = random.nextInt(10);
      boolean deletes = random.nextInt(5) == 0;
      values.addAll(List.of(id, seq, "v" + i, deletes ? "d" : "u"));
      if (newest.merge(id, seq, Math::max) == seq) {
        expected.put(id, deletes ? "" : id + "," + seq + ",v" + i);
      }
    }
    try (Table spilling =
        Table.open(
            root.toString(), TableOptions.defaults().withConf("tidelog.merge.memoryBytes", "1"))) {
      events(spilling.write(), rows(EVENTS, values.toArray())).run();
    }
    assertThat(lines(table))
        .isEqualTo(expected.values().stream().filter(line -> !line.isEmpty()).sorted().toList());
  }
}
