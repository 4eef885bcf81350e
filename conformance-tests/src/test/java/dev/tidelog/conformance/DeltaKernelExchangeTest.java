package dev.tidelog.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import io.delta.kernel.Snapshot.ChecksumWriteMode;
import io.delta.kernel.TableManager;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.checksum.CRCInfo;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.transaction.DataLayoutSpec;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delta Kernel reads Tidelog's tables with the same times, files and rows, and the reverse. */
class DeltaKernelExchangeTest {
  private static final Schema CITIES = Schema.parse("id long, city string");

  @TempDir Path root;
  private KernelTable kernel;

  @BeforeEach
  void pointKernelAtTheTable() {
    kernel = new KernelTable(root);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void kernelReadsEveryTypeThatWeWrite(String columnMapping) throws IOException {
    List<Row> rows = SampleRows.of(SampleRows.EVERY_TYPE, 300);
    try (Table table =
        create(
            TableDefinition.of(SampleRows.EVERY_TYPE)
                .withProperty("delta.columnMapping.mode", columnMapping))) {
      table.append(rows);

      assertThat(kernel.rows(1)).containsExactlyInAnyOrderElementsOf(rows);
      agreeFrom(0, table);
    }
  }

  @Test
  void kernelReadsOurPartitionValues() throws IOException {
    Schema schema =
        Schema.parse(
            "id long, b boolean, t byte, h short, i int, l long, f float, d double, s string, day date, at timestamp, ntz timestamp_ntz, m decimal(18,4)");
    List<Row> rows = SampleRows.of(schema, 12);
    try (Table table =
        create(
            TableDefinition.of(schema).partitionedBy(schema.names().subList(1, schema.size())))) {
      table.append(rows);

      assertThat(kernel.rows(1)).containsExactlyInAnyOrderElementsOf(rows);
      agreeFrom(0, table);
    }
  }

  @Test
  void kernelSkipsFilesByOurStatistics() {
    try (Table table = create(TableDefinition.of(CITIES))) {
      table.append(city("Oslo", 1, 2));
      table.append(city("Rome", 3, 4));
    }

    assertThat(kernel.filesThatMayMatch(new Predicate("=", new Column("id"), Literal.ofLong(4))))
        .isEqualTo(1);
    assertThat(
            kernel.filesThatMayMatch(
                new Predicate("<", new Column("city"), Literal.ofString("Oslo"))))
        .isZero();
  }

  @Test
  void kernelReadsOurDeletionVectors() throws IOException {
    try (Table table =
        create(TableDefinition.of(CITIES).withProperty("delta.enableDeletionVectors", "true"))) {
      table.append(city("Oslo", LongStream.range(0, 70_000).toArray()));
      table.append(city("Rome", -1, -2, -4));
      // A run, a dense stretch and single rows are each stored in a form of their own.
      table.delete(Filter.parse("id BETWEEN 66000 AND 67000 OR id = -1"));
      table.delete(Filter.parse("id < 30000 AND id % 3 = 0"));
      table.write().upsert(Rows.of(CITIES, city("Lima", 1, 69_999))).key("id").run();
      table.checkpoint();
      assertThat(kernel.files(5)).hasSize(3).containsAll(kernel.files(2));
      List<Row> rows = kernel.rows(5);
      assertThat(rows).hasSize(70_003 - 1_002 - 10_000);
      assertThat(Set.copyOf(rows).equals(Set.copyOf(table.latest().scan().rows().toList())))
          .isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "v2"})
  void kernelReadsOurCheckpointAndChecksumFile(String policy) throws IOException {
    try (Table table =
        create(
            TableDefinition.of(CITIES)
                .partitionedBy("city")
                .withProperty("delta.checkpointPolicy", policy))) {
      table.write().application("job", 7).append(Rows.of(CITIES, city("a/b=c %20+é", 1, 2)));
      table.append(city(null, 3));
      table.delete(Filter.eq("id", 1));
      table.checkpoint();
      table.append(city("Oslo", 4));
    }
    dropCommitsBefore(3);

    try (Table table = Table.open(root.toString())) {
      agreeFrom(3, table);
      CRCInfo checksum = kernel.at(3).getCurrentCrcInfo().orElseThrow();
      assertThat(checksum.getNumFiles()).isEqualTo(2);
      assertThat(checksum.getTableSizeBytes()).isEqualTo(table.atVersion(3).size().sizeBytes());
      assertThat(checksum.getInCommitTimestamp())
          .contains(table.timeOf(3).timestamp().toEpochMilli());
    }
    assertThat(kernel.rows(4))
        .extracting(row -> row.getLong("id"))
        .containsExactlyInAnyOrder(2L, 3L, 4L);
    assertThat(kernel.latest().getLatestTransactionVersion(KernelTable.ENGINE, "job")).contains(7L);
  }

  @Test
  void kernelReadsACheckpointThatReusesRowGroups() throws IOException {
    List<String> first = IntStream.range(0, 6000).mapToObj("first-%04d"::formatted).toList();
    try (Table table = create(TableDefinition.of(CITIES))) {
      table.appendFiles(described(first));
      table.checkpoint();
      table.appendFiles(described(List.of("second")));
      table.checkpoint();
    }
    String older = Files.readString(logFile(1, "checkpoint.parquet"), ISO_8859_1);
    String newer = Files.readString(logFile(2, "checkpoint.parquet"), ISO_8859_1);
    assertThat(newer.contains(older.substring(older.length() / 3, older.length() / 2)))
        .as("the pages were copied")
        .isTrue();
    dropCommitsBefore(2);

    assertThat(kernel.files(2))
        .isEqualTo(Stream.concat(first.stream(), Stream.of("second")).toList());
  }

  @Test
  void weReadEveryTypeThatKernelWrites() throws IOException {
    List<Row> rows = SampleRows.of(SampleRows.EVERY_TYPE, 300);
    createWithKernel(SampleRows.EVERY_TYPE, DataLayoutSpec.noDataLayout());
    kernel.append(rows, Map.of());

    try (Table table = Table.open(root.toString())) {
      assertThat(table.latest().scan().rows().toList()).containsExactlyInAnyOrderElementsOf(rows);
      agreeFrom(0, table);
    }
  }

  @Test
  void bothWriteOneTableThroughKernelsCheckpoint() throws IOException {
    createWithKernel(CITIES, DataLayoutSpec.partitioned(List.of(new Column("city"))));
    kernel.append(city("a b%", 1, 2), Map.of("city", Literal.ofString("a b%")));
    kernel.latest().writeChecksum(KernelTable.ENGINE, ChecksumWriteMode.FULL);
    kernel.latest().writeCheckpoint(KernelTable.ENGINE);
    dropCommitsBefore(1);

    try (Table table = Table.open(root.toString())) {
      table.delete(Filter.eq("id", 1));
      kernel.append(city("Rome", 3), Map.of("city", Literal.ofString("Rome")));
      table.checkpoint();

      agreeFrom(1, table);
    }
    assertThat(kernel.rows(3))
        .extracting(row -> row.getLong("id"))
        .containsExactlyInAnyOrder(2L, 3L);
  }

  private void agreeFrom(long first, Table table) throws IOException {
    assertThat(kernel.latest().getVersion()).isEqualTo(table.latest().version());
    for (long version = first; version <= table.latest().version(); version++) {
      Snapshot snapshot = table.atVersion(version);
      Instant time = snapshot.time().timestamp();
      assertThat(kernel.timeOf(version)).isEqualTo(time);
      assertThat(kernel.versionAt(time)).isEqualTo(version);
      assertThat(kernel.files(version))
          .isEqualTo(snapshot.scan().files().map(DataFile::path).sorted().toList());
      assertThat(kernel.rows(version))
          .containsExactlyInAnyOrderElementsOf(snapshot.scan().rows().toList());
    }
  }

  private Table create(TableDefinition definition) {
    return Table.create(root.toString(), definition);
  }

  private void createWithKernel(Schema schema, DataLayoutSpec layout) {
    TableManager.buildCreateTableTransaction(
            root.toString(), DataTypeJsonSerDe.deserializeStructType(schema.toJson()), "test")
        .withTableProperties(Map.of("delta.enableInCommitTimestamps", "true"))
        .withDataLayoutSpec(layout)
        .build(KernelTable.ENGINE)
        .commit(KernelTable.ENGINE, CloseableIterable.emptyIterable());
  }

  private void dropCommitsBefore(long version) throws IOException {
    for (long old = 0; old < version; old++) {
      Files.delete(logFile(old, "json"));
      Files.deleteIfExists(logFile(old, "crc"));
      Files.deleteIfExists(logFile(old, "checkpoint.parquet"));
    }
  }

  private Path logFile(long version, String suffix) {
    return root.resolve("_delta_log/%020d.%s".formatted(version, suffix));
  }

  /** Files that only the log knows, with checksums that do not compress. */
  private static List<DataFile> described(List<String> paths) {
    Random random = new Random(1);
    byte[] hash = new byte[32];
    List<DataFile> files = new ArrayList<>();
    for (String path : paths) {
      random.nextBytes(hash);
      files.add(DataFile.of(path, 1, Map.of(), HexFormat.of().formatHex(hash)));
    }
    return files;
  }

  private static List<Row> city(String name, long... ids) {
    return LongStream.of(ids).mapToObj(id -> Row.of(CITIES, id, name)).toList();
  }
}
