package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import io.airlift.compress.hadoop.HadoopOutputStream;
import io.airlift.compress.lzo.LzoHadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The codecs that the reference writer lacks unless native libraries are installed. */
class RareCodecsTest {
  private static final int ROWS = 600;

  @TempDir Path folder;

  private static @Nullable String text(long id) {
    return id % 7 == 0 ? null : "the value number " + id;
  }

  private static void requireAllRows(MemoryFile file, CompressionCodec codec) {
    try (ParquetReader reader = file.open()) {
      assertThat(reader.footer().chunk(0, 1).getCodec()).isEqualTo(codec);
    }
    Schema schema = Schema.parse("id long, s string");
    assertThat(file.rows())
        .isEqualTo(LongStream.range(0, ROWS).mapToObj(id -> Row.of(schema, id, text(id))).toList());
  }

  /** DuckDB 2.0 wrote this file, with {@code COMPRESSION brotli}. */
  private static byte[] brotli() throws IOException {
    try (InputStream in = RareCodecsTest.class.getResourceAsStream("brotli.parquet")) {
      return in.readAllBytes();
    }
  }

  @Test
  void brotliReads() throws IOException {
    requireAllRows(new MemoryFile(brotli()), CompressionCodec.BROTLI);
  }

  /** The smaller buffer makes several frames of a page. */
  @ParameterizedTest
  @ValueSource(ints = {1 << 10, 1 << 18})
  void lzoInHadoopsFramesReads(int bufferBytes) throws IOException {
    requireAllRows(lzo(bufferBytes), CompressionCodec.LZO);
  }

  @Test
  void aDamagedBrotliPageIsDamageAndNoCrash() throws IOException {
    byte[] bytes = brotli();
    Arrays.fill(bytes, 40, 200, (byte) 0xff);
    assertThat(catchThrowableOfType(TidelogException.class, new MemoryFile(bytes)::rows).code())
        .isEqualTo(ErrorCode.CORRUPT_DATA);
  }

  private MemoryFile lzo(int bufferBytes) throws IOException {
    ReferenceFile file =
        new ReferenceFile(folder, "optional int64 id; optional binary s (STRING);");
    file.options()
        .withCompressionCodec(CompressionCodecName.LZO)
        .withCodecFactory(new Lzo(bufferBytes));
    for (long id = 0; id < ROWS; id++) {
      Group row = file.newRow().append("id", id);
      if (text(id) != null) {
        row.append("s", text(id));
      }
    }
    return file.finish();
  }

  private record Lzo(int bufferBytes)
      implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      ByteArrayOutputStream stored = new ByteArrayOutputStream();
      try (HadoopOutputStream out = new LzoHadoopStreams(bufferBytes).createOutputStream(stored)) {
        page.writeAllTo(out);
      }
      return BytesInput.from(stored.toByteArray());
    }

    @Override
    public CompressionCodecName getCodecName() {
      return CompressionCodecName.LZO;
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
      return this;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
      throw new UnsupportedOperationException("Only Tidelog reads here");
    }

    @Override
    public void release() {}
  }
}
