package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.work.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
  private static final String COLUMNS = "id long, qty int, p string";

  @TempDir Path root;
  @TempDir Path elsewhere;
  private Table table;

  private void start(TableDefinition definition, Object... values) {
    table =
        Table.create(
            root.toString(), definition.withProperty("delta.enableChangeDataFeed", "true"));
    table.append(rows(COLUMNS, values));
  }

  private void start() {
    start(define(COLUMNS).partitionedBy("p"), 1, 10, "a", 2, 20, "a", 3, 30, "b", null, 40, "b");
  }

  @AfterEach
  void close() {
    table.close();
  }

  private List<Long> execute(String sql) {
    ChangeResult result = table.write().execute(sql);
    return List.of(result.rowsInserted(), result.rowsUpdated(), result.rowsDeleted());
  }

  private List<String> lastChanges() {
    return lines(Changes.of(table).fromVersion(table.latest().version()).rows()).stream()
        .map(line -> line.replaceFirst("(,[^,]*){2}$", ""))
        .toList();
  }

  @Test
  void anUpdateReadsTheOldValuesAndMovesRowsBetweenPartitions() {
    start();
    assertThat(execute("update t x set id = qty, x.qty = id, p = 'c' where x.id = 2"))
        .containsExactly(0L, 1L, 0L);
    assertThat(lines(table)).containsExactly("1,10,a", "20,2,c", "3,30,b", "null,40,b");
    assertThat(lastChanges()).containsExactly("2,20,a,update_preimage", "20,2,c,update_postimage");
    assertThat(
            table.write().update(Map.of("qty", "qty + 1"), Filter.eq("id", 99)).write().outcome())
        .isEqualTo(WriteResult.Outcome.NOTHING_TO_DO);
  }

  @Test
  void eachRowTakesTheFirstClauseThatHolds() {
    start();
    ChangeResult result =
        table
            .write()
            .merge(
                rows("id int, op string", 1, "D", 2, "U", 5, "U", 6, "D", null, "U"), "t.id = s.id")
            .whenNotMatchedBySource("qty > 30")
            .update(Map.of("qty", "0"))
            .whenMatched("op = 'D'")
            .delete()
            .whenMatched()
            .update(Map.of("qty", "qty + s.id"))
            .whenNotMatched("op <> 'D'")
            .insert(Map.of("id", "id", "p", "op"))
            .run();
    assertThat(result).hasToString("COMMITTED at version 2: 2 inserted, 2 updated, 1 deleted");
    assertThat(lines(table))
        .containsExactly("2,22,a", "3,30,b", "5,null,U", "null,0,b", "null,null,U");
    assertThat(lastChanges())
        .containsExactly(
            "1,10,a,delete",
            "2,20,a,update_preimage",
            "2,22,a,update_postimage",
            "5,null,U,insert",
            "null,0,b,update_postimage",
            "null,40,b,update_preimage",
            "null,null,U,insert");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "t.id = k | 2.00 | 1",
        "t.id = k | 2.0D | 1",
        "t.id = k | '2' | 1",
        "k = t.id | 2Y | 1",
        "t.id = k | 2.5 | 0",
        "t.id <=> k | CAST(NULL AS INT) | 1",
        "t.id = k | CAST(NULL AS INT) | 0",
        "t.id > k | 1 | 2",
        "p = k AND qty > 10 | 'a' | 1",
        "t.id * 0D = k | -0D | 3",
        "t.id = k OR qty = k * 10 | 4 | 1"
      })
  void keysMatchAsSqlComparesThem(String on, String key, long matches) {
    start();
    assertThat(
            execute(
                "MERGE INTO t USING (VALUES ("
                    + key
                    + ")) s(k) ON "
                    + on
                    + " WHEN MATCHED THEN DELETE"))
        .containsExactly(0L, 0L, matches);
  }

  @Test
  void twoSourceRowsForOneRowAreRefusedUnlessTheOutcomeIsClear() throws IOException {
    start();
    String merge =
        "MERGE INTO t USING (VALUES (3, 1), (3, 2), (7, 3), (7, 4)) s(id, n) ON t.id = s.id ";
    List<Path> before = stored(root);
    assertFails(
            ErrorCode.INVALID_INPUT, () -> execute(merge + "WHEN MATCHED THEN UPDATE SET qty = n"))
        .hasMessageContaining("id = '3'");
    assertThat(stored(root)).isEqualTo(before);
    assertThat(execute(merge + "WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (id, n)"))
        .containsExactly(2L, 0L, 0L);
    assertThat(execute(merge + "WHEN MATCHED THEN DELETE")).containsExactly(0L, 0L, 3L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "UPDATE t SET qty = id * 1000000000 | column qty cannot take",
        "UPDATE t SET qty = 1, QTY = 2 | assigned twice",
        "UPDATE t SET qty.a = 1 | no field",
        "UPDATE t SET colour = 1 | colour",
        "UPDATE t SET qty = p | is not a valid int",
        "SELECT 1 | UPDATE",
        "DELETE FROM t WHERE | statement ends",
        "DELETE FROM delta.`/elsewhere` | /elsewhere",
        "MERGE INTO t USING s ON true WHEN MATCHED THEN DELETE | Statement.using",
        "$m id = 1 WHEN MATCHED THEN DELETE | Both the table and the source",
        "$m true WHEN MATCHED THEN UPDATE SET * | no 'qty'",
        "$m true WHEN MATCHED THEN DELETE WHEN MATCHED AND true THEN DELETE | could never apply",
        "$m true WHEN NOT MATCHED BY SOURCE THEN DELETE WHEN MATCHED THEN DELETE | out of order",
        "$m true WHEN NOT MATCHED BY SOURCE AND s.id = 1 THEN DELETE | s.id",
        "$m true WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id) | t.id",
        "$m true WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (1) | one value for each"
      })
  void aFaultyStatementIsRefusedByName(String sql, String named) {
    start();
    assertFails(
            ErrorCode.INVALID_INPUT,
            () -> execute(sql.replace("$m", "MERGE INTO t USING (SELECT 1 AS id) s ON")))
        .hasMessageContaining(named);
    assertThat(table.latest().version()).isEqualTo(1);
  }

  @Test
  void theSourceCanBeATableAtAnyVersionOrRowsByName() {
    start();
    execute("DELETE FROM t WHERE p = 'a'");
    String back = " s ON t.id <=> s.id WHEN NOT MATCHED THEN INSERT *";
    assertThat(
            execute(
                "MERGE INTO t USING (SELECT * FROM delta.`"
                    + root
                    + "` VERSION AS OF 1 WHERE qty < 20)"
                    + back))
        .containsExactly(1L, 0L, 0L);
    assertThat(
            execute(
                "MERGE INTO t USING delta.`"
                    + root
                    + "` TIMESTAMP AS OF '"
                    + table.timeOf(1).timestamp()
                    + "'"
                    + back))
        .containsExactly(1L, 0L, 0L);
    Operation<ChangeResult> named =
        table
            .write()
            .executing(
                Statement.parse("MERGE INTO t USING source" + back)
                    .using(() -> rows(COLUMNS, 9, 90, "c")));
    assertThat(
            List.of(
                named.preview().rowsInserted(),
                named.commit().rowsInserted(),
                named.commit().rowsInserted()))
        .containsExactly(1L, 1L, 0L);
  }

  @Test
  void evolutionAddsWhatIsAssignedAndKeepsFieldsThatTheSourceLacks() {
    table =
        Table.create(
            root.toString(),
            define("id int, a struct<x: int, y: int>, tags array<long>")
                .withProperty("delta.columnMapping.mode", "name"));
    execute(
        "MERGE INTO t USING (SELECT 1 AS id) s ON false WHEN NOT MATCHED THEN INSERT (id, a, tags) VALUES (id, named_struct('y', '2', 'x', 1), array(1, 2))");
    String merge =
        " INTO t USING (SELECT 1 AS id, named_struct('x', 5, 'z', 6) AS a, 7 AS n, 8 AS m) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET ";
    assertFails(ErrorCode.INVALID_INPUT, () -> execute("MERGE" + merge + "a = s.a"));
    execute("MERGE WITH SCHEMA EVOLUTION" + merge + "n = s.n");
    assertThat(lines(table)).containsExactly("1,{x=1, y=2},[1, 2],7");
    execute("MERGE WITH SCHEMA EVOLUTION" + merge + "*");
    assertThat(lines(table)).containsExactly("1,{x=5, y=2, z=6},[1, 2],7,8");
  }

  @Test
  void timesMoveByIntervalsAndStructsAreComparedWhole() {
    table =
        Table.create(
            root.toString(),
            define("at timestamp, a struct<x: int, y: int>")
                .withProperty("delta.columnMapping.mode", "name"));
    execute(
        "MERGE INTO t USING (SELECT '2024-03-30 12:00:00Z' AS at) s ON false WHEN NOT MATCHED THEN INSERT (at, a) VALUES (at, named_struct('x', 1, 'y', NULL))");
    String merge =
        "MERGE INTO t USING (SELECT named_struct('x', %d, 'y', CAST(NULL AS INT)) AS a) s ON true WHEN MATCHED AND t.a <> s.a THEN UPDATE SET a = coalesce(s.a, t.a), at = at + INTERVAL 1 DAY";
    for (int x = 1; x <= 2; x++) {
      table
          .write()
          .executing(Statement.parse(merge.formatted(x), ZoneId.of("Europe/Oslo")))
          .commit();
    }
    assertThat(lines(table)).containsExactly("2024-03-31T11:00:00Z,{x=2, y=null}");
  }

  @Test
  void defaultsFillWhatAnInsertLeavesOutAndWhatIsSetToDefault() {
    start(
        define(COLUMNS).withProperty("delta.feature.allowColumnDefaults", "supported"), 1, 10, "a");
    execute("ALTER TABLE t ALTER COLUMN qty SET DEFAULT 7");
    execute(
        "MERGE INTO t USING (VALUES 1, 2) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = DEFAULT, p = DEFAULT WHEN NOT MATCHED THEN INSERT (id) VALUES (id)");
    assertThat(lines(table)).containsExactly("1,7,null", "2,7,null");
  }

  @Test
  void evolutionWidensATypeOnlyWhereTheTableAllowsIt() {
    start();
    String merge =
        "MERGE WITH SCHEMA EVOLUTION INTO t USING (VALUES (1, 5000000000)) s(id, qty) ON t.id = s.id WHEN MATCHED THEN UPDATE SET *";
    assertFails(ErrorCode.INVALID_INPUT, () -> execute(merge));
    table.write().set(Map.of("delta.enableTypeWidening", "true"));
    execute(merge);
    assertThat(lines(table)).contains("1,5000000000,a", "2,20,a");
  }

  @Test
  void generatedColumnsAreComputedAgainAndConstraintsHold() {
    Field twice =
        Field.of("twice", PrimitiveType.INTEGER)
            .withMetadata(FieldMetadata.EMPTY.with("delta.generationExpression", "qty * 2"));
    Field serial =
        Field.of("serial", PrimitiveType.LONG)
            .withMetadata(
                FieldMetadata.EMPTY
                    .with("delta.identity.start", 100)
                    .with("delta.identity.step", 1));
    start(
        TableDefinition.of(
                new Schema(
                    Stream.concat(Schema.parse(COLUMNS).fields().stream(), Stream.of(twice, serial))
                        .toList()))
            .withProperty("delta.constraints.small", "qty < 50"),
        1,
        10,
        "a");
    table.write().upsert(rows("id long, qty int", 1, 11, 2, 12)).key("id").run();
    table.append(rows(COLUMNS, 3, 13, "c"));
    assertThat(lines(table)).containsExactly("1,11,a,22,100", "2,12,null,24,101", "3,13,c,26,102");
    assertFails(ErrorCode.INVALID_INPUT, () -> execute("UPDATE t SET qty = 50"))
        .hasMessageContaining("small");
    assertFails(ErrorCode.INVALID_INPUT, () -> execute("UPDATE t SET twice = 1"))
        .hasMessageContaining("generated");
    assertFails(ErrorCode.INVALID_INPUT, () -> execute("UPDATE t SET serial = 1"))
        .hasMessageContaining("identity");
  }

  @Test
  void anAppendOnlyTableTakesOnlyInserts() {
    start(define(COLUMNS).withProperty("delta.appendOnly", "true"), 1, 10, "a");
    assertThat(table.write().upsert(rows(COLUMNS, 2, 20, "a")).key("id").run().rowsInserted())
        .isEqualTo(1);
    assertFails(
            ErrorCode.INVALID_INPUT,
            () -> table.write().upsert(rows(COLUMNS, 2, 21, "a")).key("id").preview())
        .hasMessageContaining("appendOnly");
  }

  @Test
  void aDeleteOfOnePartitionAndPartOfAnotherShowsBothInTheFeed() {
    start();
    execute("DELETE FROM t WHERE p = 'a' OR id = 3");
    assertThat(lastChanges()).containsExactly("1,10,a,delete", "2,20,a,delete", "3,30,b,delete");
  }

  @Test
  void aSourceInManyPiecesGivesTheSameResultAndLeavesNoFile() throws IOException {
    start();
    TableOptions tight =
        TableOptions.defaults()
            .withConf("tidelog.merge.memoryBytes", "1")
            .withConf("tidelog.merge.spillFolder", elsewhere.toString());
    Schema ids = Schema.parse("id long");
    Function<List<Long>, Rows> oneByOne =
        values ->
            ColumnBatches.of(
                    ids,
                    values.stream()
                        .map(
                            id ->
                                ColumnBatch.of(ids, 1, Vector.constant(PrimitiveType.LONG, id, 1)))
                        .toList())
                .rows();
    try (Table spilling = Table.open(root.toString(), tight)) {
      Function<List<Long>, Merge> merge =
          values ->
              spilling
                  .write()
                  .merge(oneByOne.apply(values), "t.id = s.id")
                  .whenMatched()
                  .update(Map.of("qty", "0"))
                  .whenNotMatched()
                  .insert(Map.of("id", "id"))
                  .whenNotMatchedBySource()
                  .delete();
      assertFails(ErrorCode.INVALID_INPUT, () -> merge.apply(List.of(1L, 5L, 1L)).run())
          .hasMessageContaining("Two source rows");
      merge.apply(List.of(2L, 7L, 1L)).run();
    }
    assertThat(lines(table)).containsExactly("1,0,a", "2,0,a", "7,null,null");
    assertThat(elsewhere).isEmptyDirectory();
  }
}
