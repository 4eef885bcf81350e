package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.definition.DeltaProperty;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.delta.DeltaConfigs;
import org.junit.jupiter.api.Test;
import scala.jdk.javaapi.CollectionConverters;

/** Spark judges what Tidelog does with metadata, properties and features that are Spark's. */
class SparkOwnedTest extends OnSharedTable {
  private static final TableDefinition CITIES =
      TableDefinition.of(Schema.parse("id long, city string"));

  @Test
  void everyPropertyAndFeatureThatSparkKnowsHasItsRow() throws IOException {
    assertThat(CollectionConverters.asJava(DeltaConfigs.getAllConfigs().values()))
        .isNotEmpty()
        .filteredOn(config -> DeltaProperty.named(config.key()).isEmpty())
        .extracting(config -> config.key())
        .isEmpty();
    String manual = Files.readString(Path.of("../../docs/compatibility.md"));
    assertThat(
            CollectionConverters.asJava(
                org.apache.spark.sql.delta.TableFeature.allSupportedFeaturesMap().values()))
        .extracting(feature -> feature.name())
        .isNotEmpty()
        .filteredOn(
            name ->
                !name.toLowerCase(Locale.ROOT).startsWith("test")
                    && !manual.contains("`" + name + "`"))
        .isEmpty();
  }

  @Test
  void aUserDefinedTypeSurvivesASchemaChange() {
    Spark.SESSION
        .createDataFrame(
            List.of(org.apache.spark.sql.RowFactory.create(1L, null)),
            new org.apache.spark.sql.types.StructType()
                .add("id", "long")
                .add(
                    "v",
                    new org.apache.spark.sql.types.PythonUserDefinedType(
                        org.apache.spark.sql.types.DataTypes.createArrayType(
                            org.apache.spark.sql.types.DataTypes.DoubleType, false),
                        "geo.PointUDT",
                        "AAAA")))
        .write()
        .format("delta")
        .save(shared.location());
    String before = shared.sparkSnapshot().schema().apply("v").dataType().json();
    shared.table().write().mergeSchema().append(rows("id long, z int", 2L, 3));

    assertThat(shared.sparkSnapshot().schema().apply("v").dataType().json())
        .contains("geo.PointUDT")
        .isEqualTo(before);
    assertThat(shared.query("SELECT id FROM $t WHERE z = 3")).containsExactly(List.of(2L));
  }

  private Map<String, List<String>> manifests() throws IOException {
    Map<String, List<String>> lists = new TreeMap<>();
    try (Stream<Path> files = Files.walk(shared.root().resolve("_symlink_format_manifest"))) {
      for (Path file : files.filter(path -> path.endsWith("manifest")).toList()) {
        lists.put(file.toString(), Files.readAllLines(file).stream().sorted().toList());
      }
    }
    return lists;
  }

  @Test
  void manifestsAreThoseThatSparkGenerates() throws IOException {
    shared.query(
        "CREATE TABLE $t USING delta PARTITIONED BY (city) TBLPROPERTIES ('delta.compatibility.symlinkFormatManifest.enabled' = 'true') AS SELECT * FROM VALUES (1L, 'Oslo'), (2L, 'a b:%/c') AS v(id, city)");
    shared.table().append(in("a b:%/c", 3));
    shared.table().append(in(null, 4));
    shared.table().delete(Filter.eq("id", 1));
    Map<String, List<String>> ours = manifests();
    shared.query("GENERATE symlink_format_manifest FOR TABLE $t");
    assertThat(ours).hasSize(2).isEqualTo(manifests());
  }

  @Test
  void sparkCheckpointsATableWhoseTransactionsExpireAndReadsPrefixedFilesThatHoldTheirPartition() {
    TableDefinition definition =
        CITIES
            .partitionedBy("city")
            .withProperty("delta.setTransactionRetentionDuration", "interval 1 second")
            .withProperty("delta.randomizeFilePrefixes", "true")
            .withProperty("delta.enableMaterializePartitionColumnsFeature", "true");
    try (Table past =
        Table.create(
            shared.location(),
            definition,
            TableOptions.defaults()
                .withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(-1))))) {
      past.write().application("feed", 1).append(in("Oslo", 1));
    }
    shared.tidelog(table -> table.append(in("Oslo", 2))).reopen().sparkCheckpoints();

    assertThat(shared.logFiles()).contains("00000000000000000002.checkpoint.parquet");
    String file = shared.table().latest().scan().files().findFirst().orElseThrow().path();
    assertThat(shared.query("SELECT city FROM parquet.`" + shared.root().resolve(file) + "`"))
        .containsExactly(List.of("Oslo"));
  }

  @Test
  void aRestoreAcrossADroppedRowTrackingBringsBackEachRowsId() {
    String ids = "SELECT id, _metadata.row_id FROM $t";
    Table.create(shared.location(), CITIES.withProperty("delta.enableRowTracking", "true")).close();
    shared.table().append(in("Oslo", 1, 2));
    shared.table().append(in("Rome", 3));
    List<Object> before = shared.query(ids);
    shared.table().delete(Filter.eq("city", "Oslo"));
    shared.query("ALTER TABLE $t DROP FEATURE rowTracking");
    shared.table().write().restore(shared.table().atVersion(2));
    assertThat(shared.query(ids)).containsExactlyInAnyOrderElementsOf(before);

    shared.table().append(in("Lima", 4));
    assertThat(shared.query("SELECT count(DISTINCT _metadata.row_id) FROM $t"))
        .containsExactly(List.of(4L));
    assertThat(Recovery.at(shared.location(), TableOptions.defaults()).check(Depth.SIZE).findings())
        .isEmpty();
  }

  @Test
  void ancientTimesReadWhereSparkRefusesAnUnmarkedCalendar() {
    String columns = "day date, at timestamp";
    try (Table table = Table.create(shared.location(), Schema.parse(columns))) {
      for (int i = 0; i < 2; i++) {
        table.append(rows(columns, LocalDate.of(1, 1, 1), Instant.parse("1000-01-01T00:00:00Z")));
      }
      table.write().compact();
    }
    Spark.with(
        "spark.sql.parquet.datetimeRebaseModeInRead",
        "EXCEPTION",
        () ->
            assertThat(
                    shared.query(
                        "SELECT string(day), year(at + INTERVAL 1 DAY) FROM $t WHERE at IS NOT NULL"))
                .hasSize(2)
                .allMatch(row -> row.toString().equals("[0001-01-01, 1000]")));
  }

  @Test
  void intervalsGoBothWays() {
    String columns =
        "id long, m interval year to month, d interval day to second, p interval day to second";
    Spark.with(
        "spark.databricks.delta.schema.typeCheck.enabled",
        "false",
        () -> {
          shared.query(
              "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT 1L AS id, INTERVAL '-1-6' YEAR TO MONTH AS m, INTERVAL '1 02:03:04.000005' DAY TO SECOND AS d, INTERVAL '-26:03' HOUR TO MINUTE + INTERVAL '0 00:00:00.5' DAY TO SECOND AS p");
          dev.tidelog.data.Row read = shared.table().latest().scan().rows().toList().get(0);
          assertThat(List.of(read.get(1), read.get(2), read.get(3)))
              .containsExactly(
                  Period.of(-1, -6, 0),
                  Duration.parse("PT26H3M4.000005S"),
                  Duration.parse("-PT26H2M59.5S"));
          shared.table().append(rows(columns, 2L, read.get(1), read.get(2), read.get(3)));
          assertThat(shared.query("SELECT count(*) FROM $t GROUP BY m, d, p"))
              .containsExactly(List.of(2L));
        });
  }

  @Test
  void bothEnginesCountOneIdentityColumnOn() {
    io.delta.tables.DeltaTable.create(Spark.SESSION)
        .location(shared.location())
        .addColumn(
            io.delta.tables.DeltaTable.columnBuilder(Spark.SESSION, "id")
                .dataType("long")
                .generatedAlwaysAsIdentity(5, 10)
                .build())
        .addColumn("city", "string")
        .execute();
    shared.query("INSERT INTO $t (city) VALUES ('Oslo')");
    shared
        .tidelog(table -> table.append(rows("city string", "Rome", "Lima")))
        .spark("INSERT INTO $t (city) VALUES ('Bern')")
        .holds(5, 15, 25, 35);
  }

  @Test
  void theLogIsCleanedPastSparksProtectedCheckpoints() {
    shared.query(
        "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.feature.v2Checkpoint' = 'supported') AS SELECT 1L AS id, 'Oslo' AS city");
    shared.query("ALTER TABLE $t DROP FEATURE v2Checkpoint");
    shared.table().append(in("Rome", 2));
    assertThat(shared.table().latest().properties())
        .containsKey("delta.requireCheckpointProtectionBeforeVersion");
    long latest = shared.table().latest().version();
    shared.table().checkpoint();
    try (Table later =
        Table.open(
            shared.location(),
            TableOptions.defaults()
                .withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(40))))) {
      assertThat(Maintenance.of(later).cleanup().earliestVersion()).isEqualTo(latest);
    }
    shared.reopen().spark("INSERT INTO $t VALUES (3, 'Lima')").holds(1, 2, 3);
  }
}
