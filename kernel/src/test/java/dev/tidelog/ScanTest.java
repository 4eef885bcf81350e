package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawTable;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
  private static final Metadata TABLE = RawTable.metadata("day date, id long", "day");
  private static final Map<String, String> DAY = Map.of("day", "2024-01-31");

  @TempDir Path folder;
  private RawTable raw;

  @BeforeEach
  void createTable() throws IOException {
    raw = new RawTable(folder, TABLE);
  }

  private List<String> read(UnaryOperator<Scan> query) {
    try (Table table = raw.open()) {
      return query.apply(table.latest().scan()).rows().toList().stream()
          .map(Row::toString)
          .toList();
    }
  }

  @Test
  void partitionValuesComeFromTheLogAndEmptyOnesAreNull() throws IOException {
    raw.commit(raw.ids(DAY, 1), raw.ids(Map.of("day", ""), 2));

    assertThat(read(scan -> scan))
        .containsExactlyInAnyOrder("{day=2024-01-31, id=1}", "{day=null, id=2}");
    assertThat(read(scan -> scan.select("DAY").where(Filter.eq("id", 1))))
        .containsExactly("{day=2024-01-31}");
  }

  record Visit(long id, LocalDate day) {}

  @Test
  void rowsCanBeReadAsRecords() throws IOException {
    raw.commit(raw.ids(DAY, 1));

    try (Table table = raw.open();
        Stream<Visit> visits = table.latest().scan().as(Visit.class)) {
      assertThat(visits).containsExactly(new Visit(1, LocalDate.of(2024, 1, 31)));
    }
  }

  @Test
  void aLimitCountsMatchingRowsAndLeavesLaterFilesUnread() throws IOException {
    AddFile older = raw.ids(DAY, 9);
    raw.commit(older);
    raw.commit(raw.ids(DAY, 1, 2, 3, 4, 5));
    Files.delete(raw.pathOf(older));

    assertThat(read(scan -> scan.select("id").where(Filter.gt("id", 1)).limit(2)))
        .containsExactly("{id=2}", "{id=3}");
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> read(scan -> scan))
        .hasMessageContaining("file 0.parquet");
  }

  @Test
  void deletedRowsStayHiddenWhenEarlierRowGroupsAreSkipped() throws IOException {
    AddFile file = raw.ids(DAY, 10, 11, 12, 13, 14, 15);
    raw.commit(raw.without(file, 0, 4));
    byte[] bytes = Files.readAllBytes(raw.pathOf(file));
    bytes[35] ^= 1;
    Files.write(raw.pathOf(file), bytes);

    assertThat(read(scan -> scan.select("id").where(Filter.ge("id", 13))))
        .containsExactly("{id=13}", "{id=15}");
    assertFails(ErrorCode.CORRUPT_DATA, () -> read(scan -> scan)).hasMessageContaining("checksum");
  }

  @Test
  void anInlineDeletionVectorInTheOlderFormApplies() throws IOException {
    var vector =
        new DeletionVector("i", "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L", null, 40, 6);
    raw.commit(RawTable.with(raw.ids(DAY, LongStream.range(0, 30).toArray()), vector));

    assertThat(read(scan -> scan.select("id")))
        .hasSize(24)
        .doesNotContain("{id=3}", "{id=4}", "{id=7}", "{id=11}", "{id=18}", "{id=29}");
  }

  @Test
  void aDamagedOrMissingDeletionVectorFailsTheRead() throws IOException {
    raw.commit(raw.without(raw.ids(DAY, 1, 2), 0));
    Path vector = folder.resolve("vector1.bin");
    byte[] bytes = Files.readAllBytes(vector);
    bytes[bytes.length - 6] ^= 1;
    Files.write(vector, bytes);

    assertFails(ErrorCode.CORRUPT_DATA, () -> read(scan -> scan))
        .hasMessageContainingAll("vector1.bin", "checksum");
    Files.delete(vector);
    assertFails(ErrorCode.VERSION_UNAVAILABLE, () -> read(scan -> scan));
  }

  @Test
  void aFileOfAnotherSizeIsNamedWithBothSizes() throws IOException {
    AddFile file = raw.ids(DAY, 1);
    raw.commit(file);
    Files.write(raw.pathOf(file), new byte[20]);

    assertFails(ErrorCode.CORRUPT_DATA, () -> read(scan -> scan))
        .hasMessageContainingAll("20 bytes", "" + file.size());
  }

  @Test
  void mappedColumnsAreReadByTheirPhysicalNames() throws IOException {
    Schema mapped =
        Schema.of(
            physical("when", PrimitiveType.DATE, "day"), physical("key", PrimitiveType.LONG, "id"));
    raw.commit(raw.ids(DAY, 1, 2));
    raw.commit(
        TABLE
            .withNewSchema(mapped, List.of("when"))
            .withProperty("delta.columnMapping.mode", "name"));

    assertThat(read(scan -> scan.where(Filter.eq("key", 2))))
        .containsExactly("{when=2024-01-31, key=2}");
  }

  private static Field physical(String name, DataType type, String stored) {
    return Field.of(name, type)
        .withMetadata(FieldMetadata.EMPTY.with(ColumnMapping.PHYSICAL_NAME, stored));
  }

  @Test
  void rowsThatWereClosedEarlyDoNotPassForComplete() throws IOException {
    raw.commit(raw.ids(DAY, 1, 2));

    try (Table table = raw.open()) {
      Rows rows = table.latest().scan().rows();
      Iterator<Row> iterator = rows.iterator();
      assertThat(iterator.next().getLong("id")).isEqualTo(1);
      rows.close();
      assertFails(ErrorCode.INVALID_INPUT, iterator::hasNext);
    }
  }

  @Test
  void aRewriteSeesEachRowsIndexInItsFile() throws IOException {
    AddFile file = raw.without(raw.ids(DAY, 10, 11, 12), 1);
    Schema wanted = Schema.of(DataFileReader.ROW_INDEX, TABLE.schema().field("id"));

    try (Table table = raw.open()) {
      var reader = new DataFileReader(table.context().root(), RawTable.PROTOCOL, TABLE);
      assertThat(reader.read(file, wanted).rows().toList())
          .containsExactly(Row.of(wanted, 0L, 10L), Row.of(wanted, 2L, 12L));
    }
  }
}
