package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.TableFolder;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories with real rows, and random mtimes. A failure names its seed. */
class HousekeepingPropertyTest {
  private static final Schema SCHEMA = Schema.parse("id long, _part string");
  private static final List<String> PARTITIONS = List.of("a", "b c", "100%", "x=y:z+");

  @TempDir Path dir;
  private final ManualClock clock = new ManualClock(RawLog.T0);
  private final Map<Long, List<Long>> rowsByVersion = new TreeMap<>();
  private final TreeMap<Instant, Long> versionsByTime = new TreeMap<>();
  private long nextId;

  static LongStream seeds() {
    return LongStream.range(0, Boolean.getBoolean("thorough") ? 100 : 10);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theWindowAndThePinsReadTheSameRowsAndThePlanForTheLogIgnoresMtimes(long seed)
      throws IOException {
    Random random = new Random(seed);
    Duration logWindow = Duration.ofDays(1 + random.nextInt(12));
    Duration fileWindow = Duration.ofHours(1 + random.nextInt(200));
    TableOptions options = TableOptions.defaults().withClock(clock);
    Map<String, Long> pins;
    try (Table table =
        Table.create(dir.toString(), definition(logWindow, fileWindow, random), options)) {
      writeHistory(table, random);
      pins = Maintenance.of(table).pins();
    }
    TableFolder folder = new TableFolder(dir);
    Supplier<Instant> anyTime =
        () -> clock.instant().plus(Duration.ofHours(random.nextInt(2000) - 1500));

    try (Table table = Table.open(dir.toString(), options)) {
      Maintenance maintenance = Maintenance.of(table);
      folder.setMtimes(anyTime);
      DeletionReport logPlan = maintenance.planCleanup();
      DeletionReport filePlan = maintenance.planVacuum(VacuumWindow.ofTable());
      folder.setMtimes(anyTime);
      assertThat(maintenance.planVacuum(VacuumWindow.ofTable())).isEqualTo(filePlan);
      assertThat(filePlan.deleted())
          .containsExactlyInAnyOrderElementsOf(unneededFiles(table, fileWindow, pins));
      if (random.nextBoolean()) {
        maintenance.vacuum();
      }
      assertThat(maintenance.cleanup()).isEqualTo(logPlan);
      maintenance.vacuum();
    }

    try (Table table = Table.open(dir.toString(), options)) {
      assertThat(table.earliestVersion()).isLessThanOrEqualTo(firstWithin(logWindow));
      long first = Math.max(firstWithin(logWindow), firstWithin(fileWindow));
      rowsByVersion.forEach(
          (version, rows) -> {
            if (version >= first || pins.containsValue(version)) {
              assertThat(ids(table.atVersion(version))).as("version %d", version).isEqualTo(rows);
            }
          });
    }
  }

  private static TableDefinition definition(
      Duration logWindow, Duration fileWindow, Random random) {
    return TableDefinition.of(SCHEMA)
        .partitionedBy("_part")
        .withProperties(
            Map.of(
                "delta.enableExpiredLogCleanup",
                "false",
                "delta.checkpointInterval",
                Integer.toString(2 + random.nextInt(6)),
                "delta.logRetentionDuration",
                logWindow.toDays() + " days",
                "delta.deletedFileRetentionDuration",
                "interval " + fileWindow.toHours() + " hours"));
  }

  private void writeHistory(Table table, Random random) {
    Maintenance maintenance = Maintenance.of(table);
    for (int step = 0; step < 25; step++) {
      Snapshot latest = table.latest();
      rowsByVersion.put(latest.version(), ids(latest));
      versionsByTime.put(latest.time().timestamp(), latest.version());
      clock.set(clock.instant().plus(Duration.ofHours(random.nextInt(40) - 3)));
      Snapshot earlier = table.atVersion(random.nextLong(latest.version() + 1));
      switch (random.nextInt(12)) {
        case 0, 1 -> table.delete(Filter.eq("id", random.nextLong(nextId + 1)));
        case 2, 3 -> table.overwrite(rows(random));
        case 4 -> table.write().compact();
        case 5, 6 -> table.write().restore(earlier);
        case 7 -> maintenance.pin("pin" + step, earlier);
        case 8 -> maintenance.pins().keySet().stream().findFirst().ifPresent(maintenance::unpin);
        default -> table.write().append(rows(random));
      }
    }
    rowsByVersion.put(table.latest().version(), ids(table.latest()));
    versionsByTime.put(table.latest().time().timestamp(), table.latest().version());
  }

  /** The model: every file that some version had, less those of the window and the pins. */
  private Set<String> unneededFiles(Table table, Duration window, Map<String, Long> pins) {
    Set<String> all = new HashSet<>();
    Set<String> needed = new HashSet<>();
    for (long version : rowsByVersion.keySet()) {
      try (Stream<DataFile> files = table.atVersion(version).scan().files()) {
        files
            .map(DataFile::path)
            .forEach(
                (version >= firstWithin(window) || pins.containsValue(version) ? needed : all)
                    ::add);
      }
    }
    all.removeAll(needed);
    return all;
  }

  private long firstWithin(Duration window) {
    Map.Entry<Instant, Long> held = versionsByTime.floorEntry(clock.instant().minus(window));
    return held == null ? 0 : held.getValue();
  }

  private Rows rows(Random random) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      rows.add(Row.of(SCHEMA, nextId++, PARTITIONS.get(random.nextInt(PARTITIONS.size()))));
    }
    return Rows.of(SCHEMA, rows);
  }

  private static List<Long> ids(Snapshot snapshot) {
    return snapshot.scan().rows().toList().stream().map(row -> row.getLong("id")).sorted().toList();
  }
}
