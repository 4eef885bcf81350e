package dev.tidelog.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedParquetTest {
  private static final Schema SCHEMA =
      Schema.parse(
          "id long, s string, a array<struct<x int, d decimal(20,2)>>, m map<string, date>");

  @Test
  void anInvertedByteIsNeverReadAsOtherRows() throws IOException {
    List<Row> rows = new RandomData(4).rows(SCHEMA, 40);
    byte[] sound = MemoryFile.of(SCHEMA, rows, Codec.UNCOMPRESSED).bytes;
    int refused = 0;
    for (int at = 0; at < sound.length; at++) {
      byte[] bytes = sound.clone();
      bytes[at] ^= (byte) 0xff;
      try {
        assertThat(new MemoryFile(bytes).rows(SCHEMA).equals(rows)).as("byte %d", at).isTrue();
      } catch (TidelogException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_DATA);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(sound.length / 2);
  }

  @ParameterizedTest
  @EnumSource(WriterVersion.class)
  void withoutChecksumsDamageStillEndsInRowsOrATypedError(
      WriterVersion version, @TempDir Path folder) throws IOException {
    var file =
        new ReferenceFile(
            folder, "repeated int64 n; optional binary s (STRING); required boolean b;");
    file.options().withWriterVersion(version).withPageWriteChecksumEnabled(false);
    for (long i = 0; i < 50; i++) {
      file.newRow().append("n", i * i).append("n", i).append("s", "s" + i).append("b", i % 3 == 0);
    }
    byte[] sound = file.finish().bytes;
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 4000; round++) {
      byte[] bytes = sound.clone();
      int at = random.nextInt(bytes.length - 5);
      // The largest length that a varint can claim, or any one byte.
      byte[] forged =
          round % 2 == 0 ? new byte[] {-2, -1, -1, -1, 7} : new byte[] {(byte) random.nextInt()};
      System.arraycopy(forged, 0, bytes, at, forged.length);
      try {
        new MemoryFile(bytes).rows().forEach(row -> assertThat(row.toString()).isNotEmpty());
      } catch (TidelogException e) {
        assertThat(e).hasMessageContaining("test.parquet");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 11, 100})
  void aFileThatWasCutShortIsRefused(int length) throws IOException {
    byte[] bytes = MemoryFile.of(SCHEMA, List.of(), Codec.ZSTD).bytes;

    assertThatThrownBy(() -> new MemoryFile(Arrays.copyOf(bytes, length)).rows())
        .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_DATA);
  }

  @Test
  void lz4ReadsWithAndWithoutHadoopsFrames() {
    byte[] block = {0x50, 'h', 'e', 'l', 'l', 'o'};
    ByteBuffer framed = ByteBuffer.allocate(14).putInt(5).putInt(6).put(block).flip();

    for (ByteBuffer stored : List.of(framed, ByteBuffer.wrap(block))) {
      assertThat(Decompression.expand(CompressionCodec.LZ4, stored, 5))
          .isEqualTo(UTF_8.encode("hello"));
    }
  }
}
