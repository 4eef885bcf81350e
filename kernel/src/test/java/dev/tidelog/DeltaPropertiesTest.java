package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.Tables;
import dev.tidelog.internal.definition.DeltaProperty;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each row of the table of properties: its place in the manual, and what it does to a write. */
class DeltaPropertiesTest {
  private static final String COLUMNS = "id long, name string, city string";
  private static final String MANIFESTS = "delta.compatibility.symlinkFormatManifest.enabled";

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock(Instant.now());

  static List<DeltaProperty> all() {
    return DeltaProperty.ALL;
  }

  private Table create(String... properties) {
    TableDefinition definition = define(COLUMNS).partitionedBy("city");
    for (String property : properties) {
      definition =
          definition.withProperty("delta." + property.split("=", 2)[0], property.split("=", 2)[1]);
    }
    return Table.create(folder.toString(), definition, TableOptions.defaults().withClock(clock));
  }

  private static Rows in(String city, long... ids) {
    return rows(
        COLUMNS,
        LongStream.of(ids)
            .boxed()
            .flatMap(id -> Stream.<Object>of(id, "name " + id, city))
            .toArray());
  }

  @ParameterizedTest
  @MethodSource("all")
  void isTreatedAsTheManualSays(DeltaProperty property) throws IOException {
    String key = property.key();
    String heading =
        switch (property.treatment()) {
          case HONOURED -> "### Honoured";
          case IGNORED -> "### Safe to ignore";
          case MANAGED -> "### Kept by the table";
          case REFUSED -> "### Refused";
        };
    assertThat(
            Files.readString(Path.of("../docs/properties.md"))
                .split(heading, -1)[1]
                .split("\n#", -1)[0])
        .contains("`" + key.substring("delta.".length()) + "`");

    try (Table table = create()) {
      switch (property.treatment()) {
        case MANAGED ->
            assertFails(ErrorCode.INVALID_INPUT, () -> table.write().set(Map.of(key, "1")))
                .hasMessageContaining("kept by the table");
        case REFUSED ->
            assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> table.write().set(Map.of(key, "true")))
                .hasMessageContaining(key);
        case HONOURED, IGNORED -> {
          table.write().set(Map.of(key.toUpperCase(Locale.ROOT), someValueOf(property)));
          table.append(in("Oslo", 1));
          table.checkpoint();
          assertThat(lines(table)).containsExactly("1,name 1,Oslo");
        }
      }
    }
  }

  private static String someValueOf(DeltaProperty property) {
    for (String value :
        property.key().endsWith("Columns")
            ? List.of("id")
            : List.of("2", "true", "2 days", "v2", "name", "Serializable", "gzip", "2.12.0")) {
      try {
        return property.values().check(property.key(), value);
      } catch (TidelogException anotherKind) {
        // The next may fit.
      }
    }
    throw new AssertionError(property.key() + " takes no value");
  }

  /**
   * Each row gives properties, and what the log holds after an append and a delete with them, and
   * not without.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "enableChangeDataFeed=true | \"cdc\"",
        "enableChangeDataCapture=true | \"cdc\"",
        "columnMapping.mode=name | \"path\":\"col-",
        "enableRowTracking=true | baseRowId",
        "randomizeFilePrefixes=true | \"path\":\"[0-9a-f]{2}/part-",
        "randomizeFilePrefixes=true;randomPrefixLength=5 | \"path\":\"[0-9a-f]{5}/part-",
        "dataSkippingNumIndexedCols=1 | minValues..:\\{..id..:1}",
        "dataSkippingStatsColumns=name | minValues..:\\{..name",
        "dataSkippingStringPrefixLength=2 | ..name..:..na..}",
        "enableInCommitTimestamps=false | \"commitInfo\":\\{\"timestamp",
        "checkpointPolicy=v2 | v2Checkpoint",
        "minReaderVersion=2 | columnMapping",
        "minWriterVersion=4 | generatedColumns",
        "enableMaterializePartitionColumnsFeature=true | \"materializePartitionColumns\""
      })
  void showsInTheLog(String properties, String pattern, @TempDir Path plain) throws IOException {
    assertThat(logAfterWrites(create(properties.split(";", -1)), folder)).containsPattern(pattern);
    assertThat(
            logAfterWrites(
                Table.create(plain.toString(), define(COLUMNS).partitionedBy("city")), plain))
        .doesNotContainPattern(pattern);
  }

  private static String logAfterWrites(Table table, Path root) throws IOException {
    try (table) {
      table.append(in("Oslo", 1, 2));
      table.delete(Filter.eq("id", 2));
    }
    StringBuilder log = new StringBuilder();
    for (int version = 0; version < 3; version++) {
      log.append(Files.readString(new RawLog(root).commitFile(version)));
    }
    return log.toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "enableMaterializePartitionColumnsFeature=true",
        "writePartitionColumnsToParquet=true"
      })
  void partitionColumnsGoIntoNewAndRewrittenFilesWithoutStatistics(String property)
      throws IOException {
    try (Table table = create()) {
      table.append(in("Oslo", 1));
      table.write().set(Map.of("delta." + property.split("=", -1)[0], "true"));
      table.append(in("Oslo", 2));
      assertThat(
              lines(
                  ParquetFiles.read(
                      folder.resolve(
                          files(table).stream()
                              .filter(file -> file.statistics().orElseThrow().contains("name 2"))
                              .findFirst()
                              .orElseThrow()
                              .path()))))
          .containsExactly("2,name 2,Oslo");
      table.write().compact();
      DataFile merged = files(table).get(0);
      assertThat(lines(ParquetFiles.read(folder.resolve(merged.path()))))
          .containsExactly("1,name 1,Oslo", "2,name 2,Oslo");
      assertThat(merged.statistics().orElseThrow()).doesNotContain("city");
    }
  }

  @Test
  void theTargetFileSizeIsTheTablesUnlessAWriteGivesItsOwn() {
    try (Table table = create("targetFileSize=16kb")) {
      long[] ids = new SplittableRandom(1).longs(10_000).toArray();
      assertThat(table.write().append(in("Oslo", ids)).filesAdded()).isGreaterThan(5);
      assertThat(table.write().targetFileSize(1 << 30).append(in("Oslo", ids)).filesAdded())
          .isEqualTo(1);
      assertFails(
          ErrorCode.INVALID_INPUT,
          () -> table.write().set(Map.of("delta.targetFileSize", "99999999999tb")));
    }
  }

  @Test
  void aPartitionIsCompactedOnceItHasFiftySmallFiles() {
    try (Table table = create("autoOptimize.autoCompact=true")) {
      table.append(in("Rome", 100));
      table.append(in("Rome", 101));
      LongStream.range(0, 49).forEach(id -> table.append(in("Oslo", id)));
      assertThat(files(table)).hasSize(51);
      table.append(in("Oslo", 49));
      assertThat(files(table)).hasSize(3);
      assertThat(lines(table)).hasSize(52);
    }
  }

  @Test
  void aChecksumFileListsNoTransactionsWhereTheyExpire() throws IOException {
    try (Table table = create("setTransactionRetentionDuration=1 day")) {
      table.write().application("feed", 1).append(in("Oslo", 1));
      table.checkpoint();
    }
    assertThat(Files.readString(folder.resolve(LogNames.checksumPath(1))))
        .contains("numFiles")
        .doesNotContain("setTransactions");
  }

  @ParameterizedTest
  @CsvSource({
    "dataSkippingStatsColumns, 'gone,id', true",
    "universalFormat.enabledFormats, hudi, false",
    "universalFormat.enabledFormats, '', true",
    "targetFileSize, large, true",
    "fromTheFuture, on, true"
  })
  void aPropertyThatAnotherEngineSetBlocksAWriteOnlyIfThatWouldDoHarm(
      String name, String value, boolean writes) throws IOException {
    try (Table table =
        new RawLog(folder)
            .commit(
                0,
                RawLog.info(),
                RawLog.LEGACY,
                RawLog.metadata("'delta." + name + "':'" + value + "'"))
            .open()) {
      if (writes) {
        table.write().mergeSchema().append(rows("id long, more int", 1L, 2));
        assertThat(table.write().set(Map.of("owner", "me")).version()).isEqualTo(2);
      } else {
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> table.append(rows("id long", 1L)))
            .hasMessageContaining(name);
      }
    }
  }

  private void assertManifestsList(Table table) throws IOException {
    List<String> listed = new ArrayList<>();
    for (Path manifest : Tables.stored(folder.resolve("_symlink_format_manifest"))) {
      assertThat(manifest).hasFileName("manifest").isNotEmptyFile();
      listed.addAll(Files.readAllLines(manifest));
    }
    assertThat(listed)
        .containsExactlyInAnyOrderElementsOf(
            files(table).stream().map(file -> "file:" + folder.resolve(file.path())).toList());
  }

  @Test
  void symlinkManifestsFollowEveryCommit() throws IOException {
    try (Table table = create()) {
      table.append(in("São/1", 1, 2));
      table.write().set(Map.of(MANIFESTS, "true"));
      assertManifestsList(table);
      table.append(in("Oslo", 3));
      table.append(in(null, 4));
      table.delete(Filter.in("id", List.of(1, 3)));
      assertManifestsList(table);
      assertThat(
              folder.resolve("_symlink_format_manifest/city=__HIVE_DEFAULT_PARTITION__/manifest"))
          .exists();
      table.write().replace(define("id long"), rows("id long", 5L));
      assertManifestsList(table);
      assertFails(
          ErrorCode.INVALID_INPUT,
          () -> table.write().set(Map.of("delta.enableDeletionVectors", "true")));
    }
  }

  @Test
  void theFirstCommitAfterAFailBackRenewsEveryManifest(@TempDir Path standby) throws IOException {
    try (Table table = create(MANIFESTS.substring("delta.".length()) + "=true")) {
      Replication.between(folder.toString(), standby.toString()).copy();
      Recovery.at(standby.toString(), TableOptions.defaults()).promote();
      table.append(in("Oslo", 1));
      Replication.between(standby.toString(), folder.toString()).withResync().copy();
      Recovery.at(folder.toString(), TableOptions.defaults()).promote();
      table.append(in("Rome", 2));
      assertManifestsList(table);
    }
  }

  @Test
  void aSlowWriterDoesNotLeaveItsOlderManifest() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table rival = create(MANIFESTS.substring("delta.".length()) + "=true");
        Table table = Table.open(folder.toString(), TableOptions.defaults().withStores(spy))) {
      spy.once(
          "replace",
          "/manifest",
          call -> {
            rival.append(in("Oslo", 2));
            return call.run();
          });
      table.append(in("Oslo", 1));
      assertManifestsList(table);
    }
  }

  @Test
  void vacuumMendsAManifestThatAFailedWriterLeftBeforeItDeletes() throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = create(MANIFESTS.substring("delta.".length()) + "=true")) {
      table.append(in("Oslo", 1, 2));
      try (Table failing = Table.open(folder.toString(), TableOptions.defaults().withStores(spy))) {
        spy.once(
            "replace",
            "/manifest",
            call -> {
              throw new IOException("the disk is full");
            });
        failing.delete(Filter.eq("id", 1));
      }
      clock.set(clock.instant().plus(Duration.ofDays(30)));
      assertThat(Maintenance.of(table).vacuum().deleted()).hasSize(1);
      assertManifestsList(table);
    }
  }
}
