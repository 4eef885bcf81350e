package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFilesTest {
  private static final Schema SCHEMA = Schema.parse("id long, city string");
  private static final List<Row> ROWS =
      List.of(Row.of(SCHEMA, 1L, "Oslo"), Row.of(SCHEMA, 2L, null));

  @TempDir Path folder;

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = folder.resolve("rows.parquet");
    assertThat(ParquetFiles.write(Rows.of(SCHEMA, ROWS), file)).isEqualTo(2);
    Rows wrong = Rows.of(SCHEMA, List.of(Row.of(SCHEMA, "one", "Oslo")));

    assertFails(ErrorCode.INVALID_INPUT, () -> ParquetFiles.write(wrong, file));

    assertThat(ParquetFiles.read(file).toList()).isEqualTo(ROWS);
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).containsExactly(file);
    }
  }

  @Test
  void aFileOfAnotherFormatIsInvalidInput() throws IOException {
    Path file = Files.writeString(folder.resolve("rows.parquet"), "id,city\n1,Oslo\n");

    assertFails(ErrorCode.INVALID_INPUT, () -> ParquetFiles.read(file))
        .hasMessageContainingAll("rows.parquet", "not a Parquet file");
  }

  @Test
  void aWriteClosesItsRowsAndIsNotStoppedByAnothersDraft() {
    Path file = folder.resolve("rows.parquet");
    AtomicInteger closings = new AtomicInteger();
    Iterator<Row> racing =
        ROWS.stream().filter(row -> ParquetFiles.write(Rows.of(SCHEMA, ROWS), file) > 0).iterator();

    ParquetFiles.write(Rows.of(SCHEMA, racing, closings::incrementAndGet), file);

    assertThat(closings).hasValue(1);
    assertThat(ParquetFiles.read(file).toList()).isEqualTo(ROWS);
  }
}
