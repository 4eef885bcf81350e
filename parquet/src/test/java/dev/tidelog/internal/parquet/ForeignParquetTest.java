package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignParquetTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, true, SNAPPY",
    "PARQUET_1_0, false, GZIP",
    "PARQUET_2_0, true, ZSTD",
    "PARQUET_2_0, false, LZ4_RAW",
    "PARQUET_2_0, false, UNCOMPRESSED"
  })
  void everyPageVersionEncodingAndCodecReads(
      WriterVersion version, boolean dictionary, CompressionCodecName codec) throws IOException {
    ReferenceFile file =
        new ReferenceFile(
            folder,
            """
            optional boolean b; required int32 i; optional int64 l; optional double d;
            optional binary s (STRING); optional fixed_len_byte_array(3) m (DECIMAL(6,2));
            repeated int32 r;""");
    file.options()
        .withWriterVersion(version)
        .withDictionaryEncoding(dictionary)
        .withByteStreamSplitEncoding(!dictionary)
        .withCompressionCodec(codec)
        .withDictionaryPageSize(2000)
        .withPageRowCountLimit(700)
        .withRowGroupRowCountLimit(5000);
    Schema schema =
        Schema.parse("b boolean, i int, l long, d double, s string, m decimal(6,2), r array<int>");
    List<Row> expected = new ArrayList<>();
    for (int n = 0; n < 6000; n++) {
      int i = n * 1_000_003;
      Group row = file.newRow().append("i", i);
      List<Integer> list = IntStream.range(0, n % 4).boxed().toList();
      list.forEach(element -> row.append("r", element));
      if (n % 7 == 0 || n / 700 == 2) {
        expected.add(Row.of(schema, null, i, null, null, null, null, list));
        continue;
      }
      long l = Long.MAX_VALUE / 3 * (n % 50);
      row.append("b", n % 3 == 0).append("l", l).append("d", n / 8.0).append("s", "näme" + n / 9);
      row.append("m", Binary.fromConstantByteArray(new byte[] {-1, -1, (byte) n}));
      BigDecimal m = BigDecimal.valueOf(n % 256 - 256L, 2);
      expected.add(Row.of(schema, n % 3 == 0, i, l, n / 8.0, "näme" + n / 9, m, list));
    }

    MemoryFile written = file.finish();

    assertThat(written.open().schema()).isEqualTo(schema);
    assertThat(written.rows()).isEqualTo(expected);
  }

  @Test
  void legacyListAndMapLayoutsRead() throws IOException {
    ReferenceFile file =
        new ReferenceFile(
            folder,
            """
            optional group two (LIST) { repeated int32 array; }
            optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
            optional group avro (LIST) { repeated group array { required int32 x; } }
            optional group thrift (LIST) { repeated group thrift_tuple { required int32 x; } }
            optional group nested (LIST) { repeated group array (LIST) { repeated int32 array; } }
            optional group old (MAP_KEY_VALUE) {
              repeated group map { required int32 k; optional int32 v; } }
            repeated group proto { optional int32 x; }""");
    Group row = file.newRow();
    row.addGroup("two").append("array", 1).append("array", 2);
    Group hive = row.addGroup("hive");
    hive.addGroup("bag");
    hive.addGroup("bag").append("array_element", 3);
    row.addGroup("avro").addGroup("array").append("x", 4);
    row.addGroup("thrift").addGroup("thrift_tuple").append("x", 5);
    row.addGroup("nested").addGroup("array").append("array", 6);
    row.addGroup("old").addGroup("map").append("k", 7);
    row.addGroup("proto").append("x", 8);
    file.newRow().addGroup("two");

    assertThat(file.finish().rows().stream().map(Row::toString))
        .containsExactly(
            "{two=[1, 2], hive=[null, 3], avro=[{x=4}], thrift=[{x=5}], nested=[[6]],"
                + " old={7=null}, proto=[{x=8}]}",
            "{two=[], hive=null, avro=null, thrift=null, nested=null, old=null, proto=[]}");
  }

  @Test
  void typesThatDeltaLacksGetTheNearestOne() throws IOException {
    ReferenceFile file =
        new ReferenceFile(
            folder,
            """
            required int96 a; required int64 b (TIMESTAMP(MILLIS,true));
            required int64 c (TIMESTAMP(NANOS,false)); required int32 d (INTEGER(32,false));
            required int64 e (INTEGER(64,false)); required int32 f (TIME(MILLIS,true));
            required fixed_len_byte_array(16) g (UUID); required fixed_len_byte_array(2) h (FLOAT16);
            required binary i (DECIMAL(30,1));""");
    file.newRow()
        .append("a", new NanoTime(2_440_587, 1999))
        .append("b", -1L)
        .append("c", -1L)
        .append("d", -1)
        .append("e", -1L)
        .append("f", 61_500)
        .append("g", "0000000000000000")
        .append("h", Binary.fromConstantByteArray(new byte[] {0, (byte) 0xc1}))
        .append("i", Binary.fromConstantByteArray(BigInteger.TEN.pow(25).negate().toByteArray()));

    assertThat(file.finish().rows().get(0))
        .hasToString(
            "{a=1969-12-31T00:00:00.000001Z, b=1969-12-31T23:59:59.999Z,"
                + " c=1969-12-31T23:59:59.999999, d=4294967295, e=18446744073709551615,"
                + " f=00:01:01.5, g=30303030-3030-3030-3030-303030303030, h=-2.5,"
                + " i=-1000000000000000000000000.0}");
  }

  @ParameterizedTest
  @CsvSource({
    "2.4.8, other, 1000-01-01, 1000-01-01",
    "3.0.1, other, 1000-01-06, 1000-01-01",
    "3.5.0, other, 1000-01-06, 1000-01-06",
    "3.5.0, legacyDateTime, 1000-01-01, 1000-01-06",
    "3.5.0, legacyINT96, 1000-01-06, 1000-01-01"
  })
  void sparksFooterSaysWhichCalendarOldDatesAreIn(
      String version, String note, LocalDate date, LocalDate int96) throws IOException {
    int days = (int) LocalDate.of(1000, 1, 6).toEpochDay();
    ReferenceFile file = new ReferenceFile(folder, "required int32 d (DATE); required int96 t;");
    file.options()
        .withExtraMetaData(
            Map.of("org.apache.spark.version", version, "org.apache.spark." + note, ""));
    file.newRow().append("d", days).append("t", new NanoTime(2_440_588 + days, 0));

    Row row = file.finish().rows().get(0);

    assertThat(row.get("d")).isEqualTo(date);
    assertThat(row.get("t")).isEqualTo(int96.atStartOfDay().toInstant(ZoneOffset.UTC));
  }

  @Test
  void aShreddedVariantIsPutBackTogether() throws IOException {
    ReferenceFile file =
        new ReferenceFile(
            folder,
            """
            optional group v { required binary metadata; optional binary value;
              optional group typed_value {
                required group a { optional binary value; optional int64 typed_value; }
                required group b { optional binary value;
                  optional group typed_value (LIST) { repeated group list {
                    required group element {
                      optional binary value; optional binary typed_value (STRING); } } } } } }""");
    // The names come first in the order z, a, b, so that "z" has the same id in both variants.
    Binary names =
        Binary.fromConstantByteArray(Variant.parse("{\"z\":0,\"a\":0,\"b\":0}").metadata());
    Group first = file.newRow().addGroup("v").append("metadata", names);
    Group fields = first.append("value", encoded("{\"z\":1.5}")).addGroup("typed_value");
    fields.addGroup("a").append("typed_value", 7L);
    Group list = fields.addGroup("b").addGroup("typed_value");
    list.addGroup("list").addGroup("element").append("typed_value", "x");
    list.addGroup("list").addGroup("element").append("value", encoded("null"));
    fields = file.newRow().addGroup("v").append("metadata", names).addGroup("typed_value");
    fields.addGroup("a").append("value", encoded("\"seven\""));
    fields.addGroup("b");
    file.newRow().addGroup("v").append("metadata", names).append("value", encoded("[true]"));
    file.newRow();

    assertThat(file.finish().rows(Schema.parse("v variant")).stream().map(row -> "" + row.get(0)))
        .containsExactly(
            "{\"a\":7,\"b\":[\"x\",null],\"z\":1.5}", "{\"a\":\"seven\"}", "[true]", "null");
  }

  private static Binary encoded(String json) {
    return Binary.fromConstantByteArray(Variant.parse(json).value());
  }
}
