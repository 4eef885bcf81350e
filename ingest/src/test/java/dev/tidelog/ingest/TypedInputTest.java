package dev.tidelog.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.ParquetFiles;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet and JSON convert by type, exactly, or are refused. */
class TypedInputTest {
  @TempDir Path folder;

  private static InputFiles json(String value, InputOptions options) {
    return InputFiles.with(options)
        .add("upload", new ByteArrayInputStream(("{\"v\":" + value + "}").getBytes(UTF_8)));
  }

  private static Rows rows(String type, String value) {
    try (InputFiles files = json(value, InputOptions.defaults())) {
      Rows rows = files.into(Schema.parse("v " + type));
      return Rows.of(rows.schema(), rows.toList());
    }
  }

  private List<Row> viaParquet(String from, String value, String to) {
    Path file = folder.resolve("v.parquet");
    ParquetFiles.write(rows(from, value), file);
    // Options for text have no say in a value that has a type.
    try (InputFiles files =
        InputFiles.with(InputOptions.defaults().withDateFormat("dd.MM.yyyy")).add(file)) {
      return files.into(Schema.parse("v " + to)).toList();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      binary | "T3Nsbw==" | string | "Oslo"
      string | "Oslo" | binary | "T3Nsbw=="
      binary | "MTI=" | long | 12
      array<binary> | ["T3Nsbw==",null] | array<string> | ["Oslo",null]
      map<binary,string> | [["aw==","Oslo"]] | map<string,binary> | {"k":"T3Nsbw=="}
      struct<a: binary, b: int> | {"a":"aw==","b":1} | struct<b: long, a: string> | {"a":"k","b":1}
      map<string,int> | {"a":1} | struct<a: long> | {"a":1}
      string | "[1,2]" | array<int> | [1,2]
      long | 9007199254740992 | double | 9007199254740992
      double | 1152921504606846976 | long | 1152921504606846976
      float | 0.1 | double | 0.10000000149011612
      double | "NaN" | float | "NaN"
      double | 0.1 | decimal(3,2) | 0.10
      decimal(3,2) | 0.10 | double | 0.1
      int | 1 | boolean | true
      struct<a: decimal(3,1)> | {"a":1.5} | variant | {"a":1.5}
      variant | {"a":1} | struct<a: int> | {"a":1}
      """)
  void aParquetValueConvertsExactly(String from, String value, String to, String expected) {
    assertThat(viaParquet(from, value, to)).isEqualTo(rows(to, expected).toList());
  }

  @Test
  void aDateBecomesMidnightWhateverTheDateFormat() {
    assertThat(viaParquet("date", "\"2024-01-31\"", "timestamp").get(0).get(0))
        .isEqualTo(Instant.parse("2024-01-31T00:00:00Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      binary | "/w==" | string | not UTF-8
      array<binary> | ["/w=="] | array<string> | 0xff
      long | 9007199254740993 | double | would be rounded
      array<int> | [16777217] | array<float> | would be rounded
      double | 0.1 | float | would be rounded
      decimal(30,25) | 0.1234567890123456789012345 | double | would be rounded
      double | 1.5 | long | not a whole number
      long | 1234 | binary | does not convert to binary
      boolean | true | int | does not convert to int
      date | "2024-01-31" | long | does not convert to long
      date | "2024-01-31" | variant | would lose the type date
      timestamp | "2024-01-31T08:00:00Z" | date | time of day
      long | 1 | array<long> | does not convert
      map<string,int> | {"b":1} | struct<a: int> | the key 'b'
      """)
  void aParquetValueThatWouldChangeIsRefused(String from, String value, String to, String reason) {
    assertThatThrownBy(() -> viaParquet(from, value, to))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("row 1", reason);
  }

  @ParameterizedTest
  @CsvSource({
    "double,9007199254740993",
    "double,9007199254740993.0",
    "float,16777217",
    "float,1e-50",
    "double,1e-400",
    "binary,1234",
    "binary,true"
  })
  void aJsonValueThatWouldChangeIsRefused(String type, String value) {
    assertThatThrownBy(() -> rows(type, value))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.10000000000000001",
        "1e23",
        "9.9999999999999992e22",
        "123456789012345680000",
        "0.0e5",
        "1.7976931348623157E308"
      })
  void aDoubleLoadsHoweverItsWriterPrintedIt(String value) {
    assertThat(rows("double", value).toList().get(0).get(0)).isEqualTo(Double.valueOf(value));
  }

  /** pyarrow wrote its row: v is 5 s, s.l is [1500 ms], s.n is a plain 7, and fine is 1 ns. */
  @Test
  void arrowDurationsKeepTheirLength() throws IOException {
    List<String> warnings = new ArrayList<>();
    InputListener listener =
        new InputListener() {
          @Override
          public void warning(String message, List<Suggestion> suggestions) {
            warnings.add(message);
          }
        };
    try (InputStream content = getClass().getResourceAsStream("arrow-durations.parquet");
        InputFiles files =
            InputFiles.with(
                    InputOptions.defaults()
                        .withExtraColumns(ExtraColumns.ADD)
                        .withListener(listener))
                .add("upload", content)) {
      Row row = files.into(Schema.parse("fine long")).toList().get(0);
      assertThat(row.get("v")).isEqualTo(Duration.ofSeconds(5));
      assertThat(row.get("s", Row.class).get("l")).isEqualTo(List.of(Duration.ofMillis(1500)));
      assertThat(row.get("s", Row.class).get("n")).isEqualTo(7L);
      assertThat(row.get("fine")).isEqualTo(1L);
      assertThat(warnings).singleElement().asString().contains("'fine'", "numbers of nanos");
      assertThatThrownBy(() -> files.inferred().toList()).hasMessageContaining("finer than");
    }
  }

  @Test
  void aVoidColumnTakesTheTypeOfItsValuesOnlyWhenColumnsMayBeAdded() {
    Schema table = Schema.of(Field.of("v", PrimitiveType.VOID));
    InputOptions adding = InputOptions.defaults().withExtraColumns(ExtraColumns.ADD);
    try (InputFiles object = json("{\"k\":1}", adding);
        InputFiles nothing = json("null", adding);
        InputFiles refused = json("1", InputOptions.defaults());
        Rows typed = object.into(table);
        Rows untyped = nothing.into(table)) {
      assertThat(typed.schema()).isEqualTo(Schema.parse("v struct<k: long>"));
      assertThat(untyped.schema()).isEqualTo(table);
      assertThatThrownBy(() -> refused.into(table).toList()).hasMessageContaining("always null");
    }
  }
}
