package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimeBound;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.scan.DeletedRows;
import dev.tidelog.internal.skipping.FilePruner;
import dev.tidelog.internal.time.SealedTimes;
import dev.tidelog.retention.PolicyStatement;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Feeds an input to a parser, and then uses the result as the product would. */
final class Parsers {
  private static final Schema SCHEMA =
      Schema.parse(
          "id long, city string, price decimal(10,2), score double, at timestamp, day date, ok boolean,"
              + " place struct<zip int>");
  private static final Metadata METADATA = Metadata.of("t", SCHEMA, List.of("day"), Map.of(), 0);
  private static final Row ROW =
      Row.of(
          SCHEMA,
          7L,
          "Oslo",
          new BigDecimal("9.50"),
          Double.NaN,
          Instant.EPOCH,
          LocalDate.EPOCH,
          true,
          null);
  private static final AddFile FILE =
      AddFile.of(
          "a.parquet",
          Map.of("day", "2025-06-01"),
          1,
          0,
          Examples.STATISTICS.get(0),
          "0".repeat(64));
  private static final String EVERY_COLUMN =
      "id > 5 AND city < 'P' AND price >= 1.5 AND score <= 2 AND at < TIMESTAMP '2030-01-01 00:00:00'"
          + " AND ok AND place.zip IS NOT NULL";
  private static final FilePruner PRUNER =
      FilePruner.of(Filter.parse(EVERY_COLUMN), METADATA, ColumnMapping.NONE);

  private Parsers() {}

  /** Makes the input a table's newest commit, and asks that table everything. */
  static void commit(byte[] input) {
    Map<String, byte[]> log =
        Map.of(
            "_delta_log/00000000000000000000.json",
            Examples.FIRST_COMMIT.getBytes(UTF_8),
            "_delta_log/00000000000000000001.json",
            input);
    try (Table table = MemoryStore.open(log)) {
      Snapshot latest = table.latest();
      latest.features();
      latest.size();
      try (Stream<DataFile> files = latest.scan().where(Filter.parse("id > 1")).files()) {
        files.forEach(
            file ->
                assertThat(file.partitionValues())
                    .hasSameSizeAs(Set.copyOf(latest.partitionColumns())));
      }
      try (Stream<Commit> history = table.history()) {
        assertThat(history.findFirst().orElseThrow().version()).isEqualTo(1);
      }
      table.resolve(table.timeOf(1).timestamp(), TimeBound.AT_OR_BEFORE);
      table.resolve(table.timeOf(0).timestamp(), TimeBound.AT_OR_AFTER);
    }
  }

  static void schemaJson(String text) {
    Schema schema = Schema.fromJson(text);
    assertThat(Schema.fromJson(schema.toJson()).names()).isEqualTo(schema.names());
  }

  static void schemaText(String text) {
    Schema schema = Schema.parse(text);
    assertThat(Schema.fromJson(schema.toJson()).toString()).isEqualTo(schema.toString());
  }

  /** Statistics are only advice, so bad ones are never an error. */
  static void statistics(String text) {
    try {
      AddFile file = FILE.withStats(text);
      file.numRecords();
      PRUNER.mayMatch(file);
    } catch (TidelogException refusal) {
      throw new AssertionError("Bad statistics stopped a read", refusal);
    }
  }

  static void partitionValue(String text) {
    int accepted = 0;
    for (Field column : SCHEMA.fields().subList(0, SCHEMA.size() - 1)) {
      try {
        PartitionValues.format(PartitionValues.parse(column, text));
        accepted++;
      } catch (TidelogException refusal) {
        assertThat(refusal.getMessage()).contains(column.name());
      }
    }
    assertThat(accepted).as("any text is a string").isPositive();
  }

  /** Frames the input with a true length and checksum, so that the bitmap's decoder sees it. */
  static void deletionVector(byte[] bitmap) {
    CRC32 crc = new CRC32();
    crc.update(bitmap);
    ByteBuffer file = ByteBuffer.allocate(bitmap.length + 9);
    file.put((byte) 1).putInt(bitmap.length).put(bitmap).putInt((int) crc.getValue());
    load(new DeletionVector("p", "vector.bin", 1, bitmap.length, 3), file.array());
  }

  /** Takes the storage type from the first character, and the path or Z85 text from the rest. */
  static void vectorDescriptor(String text) {
    int type = Math.min(1, text.length());
    int size = text.length() / 5 * 4;
    load(
        new DeletionVector(text.substring(0, type), text.substring(type), null, size, 6),
        new byte[9]);
  }

  private static void load(DeletionVector vector, byte[] file) {
    try (TableRoot root =
        new TableRoot(MemoryStore.ROOT, MemoryStore.holding(Map.of("vector.bin", file)))) {
      DeletedRows rows = DeletedRows.load(root, "a.parquet", vector);
      LongStream.of(0, 3, 65_535, 65_536, 1L << 32).forEach(rows::contains);
    }
  }

  static void sealedTimes(String text) {
    try {
      SealedTimes times = SealedTimes.parse(Json.parse(text), Long.MAX_VALUE);
      assertThat(List.copyOf(times.millisByVersion().values())).isSorted().doesNotHaveDuplicates();
      assertThat(SealedTimes.parse(times.toJson(), Long.MAX_VALUE)).isEqualTo(times);
    } catch (IOException notJson) {
      throw new TidelogException(ErrorCode.CORRUPT_LOG, Json.reason(notJson), notJson);
    }
  }

  static void predicate(String text) {
    Filter filter = Filter.parse(text);
    FilePruner.of(filter, METADATA, ColumnMapping.NONE).mayMatch(FILE);
    RowFilter.bind(filter, SCHEMA).condition().evaluate(ROW);
  }

  static void policy(String text) {
    PolicyStatement.matches(text);
    PolicyStatement statement = PolicyStatement.parse(text);
    statement.path();
    statement
        .policy()
        .ifPresent(
            policy -> {
              assertThat(policy.boundary(Instant.EPOCH)).isBefore(Instant.EPOCH);
              assertThat(
                      PolicyStatement.parse("ALTER TABLE t SET POLICY (" + policy + ")").policy())
                  .contains(policy);
            });
  }
}
