package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns that can afford different numbers of rows stay in step, and batches stay small. */
class UnevenRowsTest {
  private static final Schema SCHEMA = Schema.parse("id int, s string, l array<long>");
  private static final int ROWS = 9000;

  @TempDir Path folder;

  /** A stretch of long values that a dictionary or shared prefixes store in almost no room. */
  private static String text(int id) {
    return id % 7 == 0 ? null : (id >= 3000 && id < 3300 ? "x".repeat(100_000) : "") + id % 3;
  }

  private static List<Long> list(int id) {
    return Collections.nCopies(id >= 6000 && id < 6020 ? 50_000 : id % 4, (long) id);
  }

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0,true", "PARQUET_1_0,false", "PARQUET_2_0,false"})
  void everyRowIsReadOrSkippedExactlyOnce(WriterVersion version, boolean dictionary)
      throws IOException {
    ReferenceFile reference =
        new ReferenceFile(
            folder, "required int32 id; optional binary s (STRING); repeated int64 l;");
    reference
        .options()
        .withWriterVersion(version)
        .withDictionaryEncoding(dictionary)
        .withPageRowCountLimit(1100);
    for (int id = 0; id < ROWS; id++) {
      Group row = reference.newRow().append("id", id);
      if (text(id) != null) {
        row.append("s", text(id));
      }
      list(id).forEach(element -> row.append("l", element));
    }
    try (ParquetReader file = reference.finish().open()) {
      for (int longestSkip : new int[] {0, 5, 1500}) {
        Random random = new Random(longestSkip);
        RowGroupReader batches = file.project(SCHEMA, ColumnMapping.NONE).read(0);
        if (longestSkip == 5) {
          batches.reusingPages();
        }
        int id = 0;
        while (batches.hasNext()) {
          ColumnBatch batch = batches.next();
          assertThat(Batching.bytes(batch, 0, batch.size())).isLessThan(3L * Batching.MAX_BYTES);
          for (int row = 0; row < batch.size(); row++, id++) {
            assertThat(batch.row(row).equals(Row.of(SCHEMA, id, text(id), list(id))))
                .as("row %d", id)
                .isTrue();
          }
          int skipped = Math.min(ROWS - id, random.nextInt(longestSkip + 1));
          batches.skip(skipped);
          id += skipped;
        }
        assertThat(id).isEqualTo(ROWS);
      }
    }
  }
}
