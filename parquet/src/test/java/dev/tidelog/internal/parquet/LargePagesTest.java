package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shortcuts that only a file of many pages takes. */
class LargePagesTest {
  private static final Schema SCHEMA = Schema.parse("n long, code string, city string, k int");

  private static List<Row> rows;
  private static MemoryFile file;

  @BeforeAll
  static void write() throws IOException {
    Random random = new Random(1);
    rows =
        IntStream.range(0, 90_000)
            .mapToObj(
                i ->
                    Row.of(
                        SCHEMA,
                        random.nextLong(),
                        i % 11 == 0 ? null : Long.toHexString(random.nextLong()),
                        i < 5000 ? "Oslo" : "city " + random.nextInt(300),
                        i % 900 < 500 ? 7 : random.nextInt(2000)))
            .toList();
    file = MemoryFile.of(SCHEMA, rows, Codec.ZSTD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"at once", "never", "on a thread"})
  void pagesThatAreDecompressedAheadGiveTheSameRows(String when) {
    AtomicInteger offered = new AtomicInteger();
    Executor workers =
        task -> {
          offered.incrementAndGet();
          switch (when) {
            case "at once" -> task.run();
            case "on a thread" -> new Thread(task).start();
            default -> {}
          }
        };
    List<Row> read = new ArrayList<>();
    for (ColumnBatch batch : batches(file, workers)) {
      IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(read::add);
    }
    assertThat(offered).hasValueGreaterThan(4);
    assertThat(read.equals(rows)).isTrue();
  }

  @Test
  void damageInAPageAheadNamesTheFile() {
    byte[] bytes = file.bytes.clone();
    bytes[400_000] ^= 1;
    assertThatThrownBy(() -> batches(new MemoryFile(bytes), Runnable::run))
        .isInstanceOf(TidelogException.class)
        .hasMessageContainingAll("test.parquet", "fails its checksum");
  }

  /** Each writer meets the cities in another order, and so gives them other indexes. */
  @Test
  void twoWritersThatShareADictionarysValuesKeepTheirOwnIndexes() throws IOException {
    List<ByteArrayOutputStream> outs =
        List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream());
    List<ParquetWriter> writers =
        outs.stream().map(out -> new ParquetWriter(out, SCHEMA, Codec.SNAPPY)).toList();
    List<List<Row>> expected = List.of(new ArrayList<>(), new ArrayList<>());
    for (ColumnBatch batch : batches(file, Runnable::run)) {
      for (int half = 0; half < 2; half++) {
        ColumnBatch some =
            batch.select(IntStream.iterate(half, i -> i < batch.size(), i -> i + 2).toArray());
        writers.get(half).write(some);
        IntStream.range(0, some.size()).mapToObj(some::row).forEach(expected.get(half)::add);
      }
      if (expected.get(0).size() > 30_000) {
        writers.get(0).flushRowGroup();
      }
    }
    for (int half = 0; half < 2; half++) {
      writers.get(half).finish();
      assertThat(new MemoryFile(outs.get(half).toByteArray()).rows().equals(expected.get(half)))
          .isTrue();
    }
  }

  private static List<ColumnBatch> batches(MemoryFile source, Executor workers) {
    List<ColumnBatch> batches = new ArrayList<>();
    try (ParquetReader reader = source.open()) {
      reader
          .project(SCHEMA, ColumnMapping.NONE)
          .read(0)
          .decompressingOn(workers)
          .forEachRemaining(batches::add);
    }
    return batches;
  }
}
