package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetRoundTripTest {
  @Test
  void randomNestedRowsComeBackUnderTheSameSchema() throws IOException {
    List<Codec> codecs = List.of(Codec.values());
    for (int seed = 0; seed < 150; seed++) {
      RandomData data = new RandomData(seed * 7919L);
      Schema schema = data.schema(3);
      List<Row> rows = data.rows(schema, seed % 30 == 7 ? 25_000 : seed);
      MemoryFile file = MemoryFile.of(schema, rows, codecs.get(seed % codecs.size()));

      assertThat(file.open().schema()).as("seed %d", seed).isEqualTo(schema);
      assertThat(file.rows().equals(rows)).as("seed %d of %s", seed, schema).isTrue();
    }
  }

  @Test
  void aDictionaryThatFillsUpGivesWayToPlainPages() throws IOException {
    Schema schema = Schema.parse("s string");
    List<Row> rows =
        IntStream.range(0, 90_000).mapToObj(i -> Row.of(schema, "x".repeat(40) + i / 3)).toList();

    assertThat(MemoryFile.of(schema, rows, Codec.SNAPPY).rows().equals(rows)).isTrue();
  }

  @Test
  void aLargeColumnIsFetchedAWindowAtATime() throws IOException {
    Schema schema = Schema.parse("id integer, blob binary");
    Random random = new Random(1);
    List<Row> rows =
        IntStream.range(0, 200)
            .mapToObj(
                i -> {
                  byte[] blob = new byte[100_000];
                  random.nextBytes(blob);
                  return Row.of(schema, i, blob);
                })
            .toList();
    MemoryFile file = MemoryFile.of(schema, rows, Codec.UNCOMPRESSED);

    List<Row> read = file.rows();

    assertThat(read.stream().map(row -> row.get(1)))
        .containsExactlyElementsOf(rows.stream().map(row -> row.get(1)).toList());
    assertThat(file.largestRequest).isLessThanOrEqualTo(4 << 20);
  }

  @Test
  void aSmallFileCostsOneRequest() throws IOException {
    Schema schema = Schema.parse("a long, b string");
    MemoryFile file = MemoryFile.of(schema, List.of(Row.of(schema, 1L, "x")), Codec.ZSTD);

    assertThat(file.rows()).hasSize(1);
    assertThat(file.requests).isEqualTo(1);
  }

  @Test
  void statisticsSpanRowGroupsAndLeaveNaNOut() throws IOException {
    Schema schema = Schema.parse("s struct<d: double>, t string, m decimal(20,1), a array<long>");
    ParquetWriter writer = new ParquetWriter(OutputStream.nullOutputStream(), schema, Codec.ZSTD);
    Schema inner = (Schema) schema.field(0).type();
    MemoryFile.write(
        writer,
        schema,
        List.of(
            Row.of(schema, Row.of(inner, Double.NaN), "\uFFFF", BigDecimal.TEN, List.of()),
            Row.of(schema, Row.of(inner, -2.5), "😀", new BigDecimal("-0.5"), null)));
    writer.flushRowGroup();
    MemoryFile.write(
        writer,
        schema,
        List.of(
            Row.of(schema, null, "z", null, List.of(1L)),
            Row.of(schema, Row.of(inner, -1.0), null, null, null)));

    BigDecimal least = new BigDecimal("-0.5");
    BigDecimal most = new BigDecimal("10.0");
    assertThat(writer.finish())
        .containsExactly(
            new LeafStatistics(List.of("s", "d"), PrimitiveType.DOUBLE, -2.5, -1.0, 1, true),
            new LeafStatistics(List.of("t"), PrimitiveType.STRING, "z", "😀", 1, false),
            new LeafStatistics(List.of("m"), new DecimalType(20, 1), least, most, 2, false),
            new LeafStatistics(List.of("a"), schema.field("a").type(), null, null, 2, false));
  }

  @ParameterizedTest
  @ValueSource(strings = {"100", "0.001", "1e-999999999", "1e999999999"})
  void aDecimalThatDoesNotFitIsRefused(String value) {
    Schema schema = Schema.parse("d decimal(4,2)");
    List<Row> rows = List.of(Row.of(schema, new BigDecimal(value)));

    assertThatThrownBy(() -> MemoryFile.of(schema, rows, Codec.ZSTD))
        .isInstanceOf(TidelogException.class)
        .hasMessageContaining("does not fit");
  }

  @Test
  void writingByColumnOnManyThreadsGivesTheSameRowsAndStatisticsAsRowByRow() throws IOException {
    for (int seed = 0; seed < 90; seed++) {
      RandomData data = new RandomData(seed * 104_729L);
      Schema schema = data.schema(3);
      List<Row> rows = data.rows(schema, seed % 15 == 7 ? 25_000 : 10 * seed);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ParquetWriter byColumn =
          new ParquetWriter(out, schema, Codec.ZSTD, ForkJoinPool.commonPool());
      ParquetWriter byRow = new ParquetWriter(OutputStream.nullOutputStream(), schema, Codec.ZSTD);
      for (int from = 0; from < rows.size(); from += 333) {
        List<Row> run = rows.subList(from, Math.min(rows.size(), from + 333));
        for (Row row : run) {
          MemoryFile.write(byRow, schema, List.of(row));
        }
        MemoryFile.write(byColumn, schema, run);
      }

      assertThat(byColumn.finish())
          .as("seed %d", seed)
          .usingRecursiveComparison()
          .isEqualTo(byRow.finish());
      assertThat(new MemoryFile(out.toByteArray()).rows().equals(rows))
          .as("seed %d", seed)
          .isTrue();
    }
  }
}
