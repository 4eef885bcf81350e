package dev.tidelog;

import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ConflictException;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random operations overlap: each may let others commit between reading the table and committing.
 * The seed alone decides the overlaps. Applying the acknowledged ones to a model, one after the
 * other in the order of their versions, must give what the table holds at every version.
 */
class SerialOrderTest {
  private static final Schema SCHEMA = Schema.parse("id int, p int");
  private static final int MAX_OVERLAP = 3;

  /** An operation on the table, and what it would do to the rows if it ran alone. */
  private record Operation(Function<Write, WriteResult> real, UnaryOperator<List<Row>> model) {}

  @TempDir Path root;

  private final TreeMap<Long, Operation> acknowledged = new TreeMap<>();
  private final List<List<Row>> states = new ArrayList<>(List.of(List.of()));
  private final Set<String> writtenOnce = new HashSet<>();
  private Random random;
  private int nextId;
  private int conflicts;
  private int overtaken;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void overlappingOperationsEqualASerialOrder(long seed) {
    random = new Random(seed);
    TableDefinition definition =
        define("id int, p int")
            .partitionedBy("p")
            .withProperty("delta.checkpointInterval", "15")
            .withProperty("delta.enableChangeDataFeed", Boolean.toString(seed % 2 == 0))
            .withProperty("delta.enableRowTracking", Boolean.toString(seed > 2));
    try (Table table = Table.create(root.toString(), definition)) {
      for (int step = 0; step < 40; step++) {
        runOne(0);
      }
      assertThat(table.latest().version()).isEqualTo(acknowledged.size());
      acknowledged.forEach(
          (version, operation) -> {
            states.add(operation.model().apply(states.get(states.size() - 1)));
            assertThat(lines(table.atVersion(version).scan().rows()))
                .as("version %s", version)
                .isEqualTo(lines(Rows.of(SCHEMA, states.get(version.intValue()))));
          });
    }
    assertThat(conflicts).as("operations refused").isPositive();
    assertThat(overtaken).as("operations that committed after being overtaken").isPositive();
  }

  private void runOne(int depth) {
    StoreSpy store = new StoreSpy();
    int rivals = depth < MAX_OVERLAP && random.nextInt(3) == 0 ? 1 + random.nextInt(2) : 0;
    store.once(
        "createIfAbsent",
        ".json",
        call -> {
          for (int i = 0; i < rivals; i++) {
            runOne(depth + 1);
          }
          return call.run();
        });
    int before = acknowledged.size();
    try (Table table = Table.open(root.toString(), TableOptions.defaults().withStores(store))) {
      Operation operation = choose(table);
      WriteResult result = operation.real().apply(table.write());
      if (result.outcome() == Outcome.COMMITTED) {
        overtaken += acknowledged.size() > before ? 1 : 0;
        assertThat(acknowledged.put(result.version(), operation)).isNull();
      }
    } catch (ConflictException conflict) {
      assertThat(conflict.winningVersion()).isBetween(before + 1L, (long) acknowledged.size());
      conflicts++;
    }
  }

  private Operation choose(Table table) {
    int p = random.nextInt(3);
    int rest = random.nextInt(3);
    int version = random.nextInt(acknowledged.size() + 1);
    String batch = "batch-" + random.nextInt(4);
    List<Row> fresh =
        List.of(
            Row.of(SCHEMA, nextId++, p), Row.of(SCHEMA, nextId++, p), Row.of(SCHEMA, nextId++, p));
    Predicate<Row> inPartition = row -> row.getLong("p") == p;
    return switch (random.nextInt(12)) {
      case 0 ->
          new Operation(write -> write.delete(Filter.eq("p", p)), changed(inPartition, List.of()));
      case 1, 2 ->
          new Operation(
              write -> write.delete(Filter.parse("p = " + p + " and id % 3 = " + rest)),
              changed(inPartition.and(row -> row.getLong("id") % 3 == rest), List.of()));
      case 3 ->
          new Operation(
              write -> write.overwrite(Rows.of(SCHEMA, fresh), Filter.eq("p", p)),
              changed(inPartition, fresh));
      case 4 ->
          new Operation(
              write -> write.overwrite(Rows.of(SCHEMA, fresh)), changed(row -> true, fresh));
      case 5 -> new Operation(Write::compact, rows -> rows);
      case 6 ->
          new Operation(
              write -> write.restore(table.atVersion(version)), rows -> states.get(version));
      case 7 ->
          new Operation(
              write -> write.set(Map.of(rest == 0 ? "owner" : "tidelog.note", batch)),
              rows -> rows);
      case 8 ->
          new Operation(
              write -> write.application(batch, 1).append(Rows.of(SCHEMA, fresh)),
              rows -> {
                assertThat(writtenOnce.add(batch)).as("%s is written once", batch).isTrue();
                return changed(row -> false, fresh).apply(rows);
              });
      default ->
          new Operation(
              write -> write.append(Rows.of(SCHEMA, fresh)), changed(row -> false, fresh));
    };
  }

  private static UnaryOperator<List<Row>> changed(Predicate<Row> removed, List<Row> added) {
    return rows -> Stream.concat(rows.stream().filter(removed.negate()), added.stream()).toList();
  }
}
