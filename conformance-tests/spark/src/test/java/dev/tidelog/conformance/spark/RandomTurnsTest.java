package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded mixes of features and operations, by either engine, held against a set of ids. */
class RandomTurnsTest extends OnSharedTable {
  private static final int TURNS = 24;
  private static final Map<String, String> FEATURES =
      new TreeMap<>(
          Map.of(
              "delta.checkpointInterval", "3",
              "delta.checkpointPolicy", "v2",
              "delta.columnMapping.mode", "name",
              "delta.enableDeletionVectors", "true",
              "delta.enableRowTracking", "true",
              "delta.randomizeFilePrefixes", "true"));

  private final NavigableMap<Long, Set<Long>> idsByVersion = new TreeMap<>();
  private final Set<Long> ids = new TreeSet<>();
  private Random random;
  private long nextId = 1;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyVersionAndTheChangeFeedAreWhatTheOperationsSay(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    Table.create(shared.location(), definition()).close();
    idsByVersion.put(0L, Set.of());

    for (int turn = 0; turn < TURNS; turn++) {
      if (random.nextInt(4) == 0) {
        sparkTakesATurn();
      } else {
        tidelogTakesATurn(shared.table());
      }
      idsByVersion.put(shared.table().latest().version(), Set.copyOf(ids));
      shared.holds(ids.stream().mapToLong(Long::longValue).toArray());
    }

    shared.reopen().agree("the last turn");
    List<Long> replayed = new ArrayList<>();
    List<Row> changes = shared.agreeOnChanges(0);
    changes.stream().filter(RandomTurnsTest::adds).forEach(row -> replayed.add(row.getLong("id")));
    changes.stream()
        .filter(row -> !adds(row))
        .forEach(row -> assertThat(replayed.remove((Long) row.getLong("id"))).isTrue());
    assertThat(replayed).containsExactlyInAnyOrderElementsOf(ids);
    if (shared.table().latest().features().contains("rowTracking")) {
      assertThat(shared.query("SELECT _metadata.row_id FROM $t")).doesNotHaveDuplicates();
    }
  }

  private TableDefinition definition() {
    TableDefinition definition =
        TableDefinition.of(Schema.parse("id long, city string"))
            .withProperty("delta.enableChangeDataFeed", "true");
    for (Map.Entry<String, String> feature : FEATURES.entrySet()) {
      if (random.nextInt(3) > 0) {
        definition = definition.withProperty(feature.getKey(), feature.getValue());
      }
    }
    return List.of(definition, definition.partitionedBy("city"), definition.clusteredBy("id"))
        .get(random.nextInt(3));
  }

  private void sparkTakesATurn() {
    switch (random.nextInt(5)) {
      case 0 ->
          shared.query(
              LongStream.of(newIds())
                  .mapToObj("(%d, 'Oslo')"::formatted)
                  .collect(Collectors.joining(", ", "INSERT INTO $t VALUES ", "")));
      case 1 -> shared.query("UPDATE $t SET city = 'Lima' WHERE id % 3 = " + random.nextInt(3));
      case 2 -> shared.query("OPTIMIZE $t");
      case 3 -> shared.query("RESTORE TABLE $t TO VERSION AS OF " + goBack());
      default -> shared.query("DELETE FROM $t WHERE " + dropSome());
    }
  }

  private void tidelogTakesATurn(Table table) {
    String city = random.nextBoolean() ? "Oslo" : "a b%";
    switch (random.nextInt(8)) {
      case 0 -> table.delete(Filter.parse(dropSome()));
      case 1 -> table.write().compact();
      case 2 -> table.write().restore(table.atVersion(goBack()));
      case 3 -> table.checkpoint();
      case 4 -> {
        Filter where = Filter.parse(dropSome() + " OR id >= " + nextId);
        table.write().overwrite(in(city, newIds()), where);
      }
      default -> table.append(in(city, newIds()));
    }
  }

  private long[] newIds() {
    long[] fresh = LongStream.range(nextId, nextId + 4).toArray();
    nextId += fresh.length;
    LongStream.of(fresh).forEach(ids::add);
    return fresh;
  }

  /** Drops some ids from the model, and returns the condition that names them. */
  private String dropSome() {
    int remainder = random.nextInt(5);
    ids.removeIf(id -> id % 5 == remainder);
    return "id % 5 = " + remainder;
  }

  /** Takes the model back a few versions, and returns the one that it reached. */
  private long goBack() {
    long version =
        idsByVersion.floorKey(Math.max(0, idsByVersion.lastKey() - 1 - random.nextInt(4)));
    ids.clear();
    ids.addAll(idsByVersion.get(version));
    return version;
  }

  private static boolean adds(Row change) {
    return Set.of("insert", "update_postimage").contains(change.getString("_change_type"));
  }
}
