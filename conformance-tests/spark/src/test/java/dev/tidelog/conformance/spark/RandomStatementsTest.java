package dev.tidelog.conformance.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidelog.Changes;
import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Write;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Two tables start alike. Each random statement runs on one through Spark and on the other through
 * Tidelog, which swap tables at random, so each also works on the other's files and deletion
 * vectors.
 */
class RandomStatementsTest {
  private static final int STATEMENTS = Integer.getInteger("statements", 4);

  /** Any 32 seeds in a row have every mix of these and partitions. */
  private static final List<String> FEATURES =
      List.of(
          "delta.enableDeletionVectors=true",
          "delta.enableChangeDataFeed=true",
          "delta.enableRowTracking=true",
          "delta.columnMapping.mode=name");

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 2))
        .map(seed -> seed + Integer.getInteger("firstSeed", 0));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void bothEnginesGiveTheSameRowsChangesAndRowIds(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    RandomStatements statements = new RandomStatements(random);
    TableDefinition definition = definition((31 + 7 * seed) % 32, random);
    List<Rows> files =
        List.of(
            statements.rows(
                Schema.parse(RandomStatements.COLUMNS), LongStream.range(0, 12).boxed().toList()),
            statements.rows(
                Schema.parse(RandomStatements.COLUMNS), LongStream.range(12, 18).boxed().toList()));
    List<List<Row>> start = files.stream().map(Rows::toList).toList();
    try (SharedTable one = new SharedTable(folder.resolve("one"));
        SharedTable two = new SharedTable(folder.resolve("two"))) {
      List<Twin> twins =
          new ArrayList<>(
              List.of(new Twin(one, definition, start), new Twin(two, definition, start)));
      for (int step = 0; step < STATEMENTS; step++) {
        String sql =
            statements.next().replace("$s", "delta.`" + source(step, statements, random) + "`");
        Collections.shuffle(twins, random);
        compare(
            twins.get(0),
            twins.get(1),
            sql,
            "seed " + seed + ", " + definition.properties() + ": " + sql);
      }
      twins.forEach(
          twin ->
              assertThat(Recovery.at(twin.table.location()).check(Depth.CONTENT).isOk()).isTrue());
    }
  }

  /** The short run takes every twelfth statement. */
  static Stream<String> written() throws IOException {
    try (InputStream list = RandomStatementsTest.class.getResourceAsStream("/statements.sql")) {
      List<String> all = new String(list.readAllBytes(), UTF_8).lines().toList();
      return IntStream.range(0, all.size())
          .filter(i -> i % Integer.getInteger("everyWritten", 12) == 0)
          .mapToObj(all::get);
    }
  }

  /**
   * These are forms that the generator does not make, and many lie at the edge of what Spark
   * allows.
   */
  @ParameterizedTest
  @MethodSource("written")
  void bothEnginesRunOrRefuseAlike(String sql) {
    Random random = new Random(1);
    RandomStatements statements = new RandomStatements(random);
    Schema schema = Schema.parse(RandomStatements.COLUMNS);
    List<List<Row>> start =
        List.of(statements.rows(schema, LongStream.range(0, 12).boxed().toList()).toList());
    try (SharedTable one = new SharedTable(folder.resolve("one"));
        SharedTable two = new SharedTable(folder.resolve("two"))) {
      for (SharedTable table : List.of(one, two)) {
        Table.create(table.location(), schema).close();
        start.forEach(table.table()::append);
      }
      runOnBoth(one, two, sql.replace("$s", "delta.`" + source(0, statements, random) + "`"), sql);
    }
  }

  private static TableDefinition definition(int mix, Random random) {
    List<Field> fields = new ArrayList<>(Schema.parse(RandomStatements.COLUMNS).fields());
    if (random.nextInt(4) == 0) {
      fields.add(
          Field.of("twice", PrimitiveType.LONG)
              .withMetadata(FieldMetadata.EMPTY.with("delta.generationExpression", "id * 2")));
    }
    TableDefinition definition = TableDefinition.of(new Schema(fields));
    for (int i = 0; i < FEATURES.size(); i++) {
      String[] property = FEATURES.get(i).split("=", -1);
      definition =
          (mix >> i & 1) == 1 ? definition.withProperty(property[0], property[1]) : definition;
    }
    definition =
        random.nextInt(4) == 0
            ? definition.withProperty("delta.constraints.sane", "coalesce(price, 0) >= 0")
            : definition;
    definition =
        random.nextInt(3) == 0
            ? definition.withProperty("delta.enableTypeWidening", "true")
            : definition;
    return mix >= 16 ? definition.partitionedBy("city") : definition;
  }

  private Path source(int step, RandomStatements statements, Random random) {
    Schema schema =
        Schema.parse(
            RandomStatements.COLUMNS.replace(
                    "qty int", random.nextBoolean() ? "qty int" : "qty long")
                + ", note string");
    List<Long> ids = new ArrayList<>(random.longs(0, 24).distinct().limit(7).boxed().toList());
    if (random.nextInt(8) == 0) {
      ids.add(ids.get(0));
    }
    Path path = folder.resolve("source" + step);
    Write.toNewTable(path.toString(), TableDefinition.of(schema), TableOptions.defaults())
        .append(statements.rows(schema, ids));
    return path;
  }

  /**
   * Tells whether the engines ran the statement, which must leave the same rows, or both refused
   * it.
   */
  private static boolean runOnBoth(SharedTable sparks, SharedTable ours, String sql, String what) {
    long before = ours.table().latest().version();
    Throwable bySpark = catchThrowable(() -> sparks.query(sql));
    Throwable byUs =
        catchThrowable(
            () -> ours.table().write().execute(sql.replace("$t", "delta.`" + ours.root() + "`")));
    System.out.println((bySpark == null ? "ran: " : "refused: ") + what);
    assertThat(byUs == null)
        .as("%s%nSpark: %s%nTidelog: %s", what, bySpark, byUs)
        .isEqualTo(bySpark == null);
    if (byUs != null) {
      assertThat(byUs).as(what).isInstanceOf(TidelogException.class);
      assertThat(ours.table().latest().version()).as(what).isEqualTo(before);
      return false;
    }
    assertThat(ours.table().latest().schema().toString())
        .as(what)
        .isEqualToIgnoringCase(sparks.table().latest().schema().toString());
    assertThat(Plain.rows(ours.table().latest().scan().rows().toList()))
        .as(what)
        .containsExactlyInAnyOrderElementsOf(
            Plain.rows(sparks.table().latest().scan().rows().toList()));
    return true;
  }

  private static void compare(Twin sparks, Twin ours, String sql, String what) {
    if (!runOnBoth(sparks.table, ours.table, sql, what)) {
      return;
    }
    assertThat(ours.changes(true))
        .as("changes of " + what)
        .containsExactlyInAnyOrderElementsOf(sparks.changes(false));
    assertThat(ours.advance())
        .as("what Spark reads after " + what)
        .containsExactlyInAnyOrderElementsOf(sparks.advance());
  }

  /** One of the two tables, with what it held before the last statement. */
  private static final class Twin {
    private final SharedTable table;
    private final Map<String, String> properties;
    private Map<Object, List<?>> byRowId = Map.of();
    private long version;

    Twin(SharedTable table, TableDefinition definition, List<List<Row>> files) {
      this.table = table;
      this.properties = definition.properties();
      Table.create(table.location(), definition).close();
      files.forEach(table.table()::append);
      advance();
    }

    /** Returns the feed since the last statement, which Spark can be asked to confirm. */
    List<Object> changes(boolean bySparkToo) {
      if (!properties.containsKey("delta.enableChangeDataFeed")
          || table.table().latest().version() == version) {
        return List.of();
      }
      List<Row> changes =
          bySparkToo
              ? table.agreeOnChanges(version + 1)
              : Changes.of(table.table()).fromVersion(version + 1).rows().toList();
      return Plain.rows(changes).stream()
          .map(row -> (List<?>) row)
          .<Object>map(row -> row.subList(0, row.size() - 2))
          .toList();
    }

    /**
     * Returns the rows as Spark reads them. The engines number new rows differently, so a row's id
     * is given as the values that had it before, and its commit version as whether that is new.
     */
    List<Object> advance() {
      version = table.table().latest().version();
      if (!properties.containsKey("delta.enableRowTracking")) {
        return table.query("SELECT * FROM $t");
      }
      Map<Object, List<?>> before = byRowId;
      byRowId = new HashMap<>();
      List<Object> rows = new ArrayList<>();
      for (Object read :
          table.query("SELECT _metadata.row_id, _metadata.row_commit_version, struct(*) FROM $t")) {
        List<?> row = (List<?>) read;
        List<?> earlier = before.get(row.get(0));
        assertThat(byRowId.put(row.get(0), row)).as("another row with the id of " + row).isNull();
        rows.add(
            earlier == null
                ? List.of(row.get(2), "new")
                : List.of(row.get(2), earlier.get(2), earlier.get(1).equals(row.get(1))));
      }
      return rows;
    }
  }
}
