package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceReaderTest {
  @TempDir Path folder;

  /** What the reference reader finds in our file is written again by the reference writer. */
  @Test
  void ourFilesSurviveAPassThroughTheReferenceLibrary() throws IOException {
    List<Codec> codecs = List.of(Codec.values());
    for (int seed = 0; seed < 30; seed++) {
      RandomData data = new RandomData(seed * 104_729L);
      Schema schema = data.schema(3);
      List<Row> rows = data.rows(schema, seed == 5 ? 21_000 : 200);
      Path ours = folder.resolve("ours" + seed);
      Files.write(ours, MemoryFile.of(schema, rows, codecs.get(seed % codecs.size())).bytes);

      assertThat(rewritten(ours).rows(schema).equals(rows)).as("seed %d", seed).isTrue();
    }
  }

  @Test
  void theReferenceLibraryReadsCopiedColumnsBesideEncodedOnes() throws IOException {
    Schema schema = Schema.parse("d double, blob binary, word string");
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 1200; i++) {
      byte[] blob = new byte[1000];
      random.nextBytes(blob);
      rows.add(Row.of(schema, i == 7 ? Double.NaN : i, blob, "word " + i % 5));
    }
    Path copy = folder.resolve("copy");
    try (ParquetReader source = MemoryFile.of(schema, rows, Codec.ZSTD).open();
        OutputStream out = Files.newOutputStream(copy)) {
      ParquetWriter writer = new ParquetWriter(out, schema, Codec.ZSTD);
      Set<Integer> copied = writer.copyableColumns(source, 0);
      // A NaN leaves a chunk without bounds, so its values must be seen again.
      assertThat(copied).containsExactlyInAnyOrder(1, 2);
      writer.copyRowGroup(source, 0, copied, Batching.of(schema, rows.iterator()));
      assertThat(writer.finish())
          .extracting(LeafStatistics::min)
          .containsExactly(0.0, null, "word 0");
    }

    assertThat(rewritten(copy).rows(schema).equals(rows)).isTrue();
  }

  private MemoryFile rewritten(Path file) throws IOException {
    var options = ParquetReadOptions.builder().usePageChecksumVerification(true).build();
    try (var reader = ParquetFileReader.open(new LocalInputFile(file), options)) {
      var type = reader.getFileMetaData().getSchema();
      ReferenceFile copy = new ReferenceFile(folder, type);
      var pages = reader.readNextRowGroup();
      var records =
          new ColumnIOFactory()
              .getColumnIO(type)
              .getRecordReader(pages, new GroupRecordConverter(type));
      for (long i = 0; i < pages.getRowCount(); i++) {
        copy.add(records.read());
      }
      return copy.finish();
    }
  }
}
