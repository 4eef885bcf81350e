package dev.tidelog.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidelog.ParquetFiles;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.schema.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InputFilesTest {
  private static final InputOptions DEFAULTS = InputOptions.defaults();

  @TempDir Path folder;

  private static InputFiles csv(String text, InputOptions options) {
    return InputFiles.with(options).add("upload", new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  @Test
  void aRefusalSuggestsTheValuesThatSettleIt() {
    try (InputFiles files = csv("day\n01/02/2024\n", DEFAULTS)) {
      InputException refusal =
          catchThrowableOfType(InputException.class, () -> files.inferred().toList());
      assertThat(refusal.code()).isEqualTo(ErrorCode.INVALID_INPUT);
      assertThat(refusal.getMessage()).startsWith("upload, line 2, column 'day'");
      assertThat(refusal.suggestions())
          .map(one -> one.value().orElseThrow())
          .containsExactly(DateOrder.DMY, DateOrder.MDY, 2L);
    }
    try (InputFiles files = csv("day\n01/02/2024\n", DEFAULTS.withDateOrder(DateOrder.MDY))) {
      assertThat(files.inferred().toList().get(0).get(0)).isEqualTo(LocalDate.of(2024, 1, 2));
    }
  }

  @Test
  void derivingOptionsLeavesTheOriginalAlone() {
    InputOptions derived = DEFAULTS.withNullTexts(List.of("x"));
    try (InputFiles plain = csv("a,b\nx,y\n", DEFAULTS);
        InputFiles nulled = csv("a,b\nx,y\n", derived)) {
      assertThat(plain.inferred().toList().get(0).get(0)).isEqualTo("x");
      assertThat(nulled.inferred().toList().get(0).get(0)).isNull();
    }
  }

  @Test
  void theListenerHearsOfWarningsAndOfEachPass() {
    Set<String> heard = new LinkedHashSet<>();
    AtomicInteger ended = new AtomicInteger();
    InputListener listener =
        new InputListener() {
          @Override
          public void warning(String message, List<Suggestion> suggestions) {
            heard.add(suggestions.toString());
          }

          @Override
          public void progress(Pass pass, long bytes, long totalBytes) {
            heard.add(pass + " " + bytes + "/" + totalBytes);
          }

          @Override
          public void passEnded() {
            ended.incrementAndGet();
          }
        };
    try (InputFiles files = csv("n\n1\nn/a\n3\n", DEFAULTS.withListener(listener))) {
      assertThat(files.inferred().toList()).hasSize(3);
    }
    assertThat(heard).containsExactly("SURVEY 10/10", "[NULL_TEXT=n/a, SCHEMA]", "LOAD 10/10");
    assertThat(ended).hasValue(2);
  }

  @Test
  void closingDeletesASavedStream() {
    InputFiles files = csv("a\n1\n", DEFAULTS);
    files.close();
    assertThatThrownBy(files::inferred).hasMessageContaining("no such file");
  }

  @Test
  void anAccentFarDownTheFileStillDecidesTheEncoding() throws IOException {
    String text =
        "Sales by city\nid,city,zip\n" + "1,Oslo,150\n".repeat(100_000) + "2,Tromsø,9008\n";
    Path file =
        Files.writeString(folder.resolve("late.csv"), text, Charset.forName("windows-1252"));
    List<String> warnings = new ArrayList<>();
    InputListener listener =
        new InputListener() {
          @Override
          public void warning(String message, List<Suggestion> suggestions) {
            warnings.add(message);
          }
        };
    try (InputFiles files = InputFiles.with(DEFAULTS.withListener(listener)).add(file)) {
      assertThat(files.inferred().toList().get(100_000).get(1)).isEqualTo("Tromsø");
    }
    assertThat(warnings)
        .satisfiesExactly(
            first -> assertThat(first).contains("Windows-1252"),
            second -> assertThat(second).contains("line 2 is taken as the header"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "double|10000000|10000000.0",
        "decimal(4,2)|1.5|1.50",
        "timestamp|2024-01-31 08:00|2024-01-31T08:00:00.000000Z",
        "binary|T3Nsbw==|Oslo",
        "struct<a: decimal(3,1), b: array<double>>|{\"a\":1,\"b\":[NaN,null,2]}|{\"a\":\"1.0\",\"b\":[\"NaN\",null,2.0]}",
        "map<int,date>|[[1,\"2024-01-31\"]]|[[1,\"2024-01-31\"]]",
        "map<string,int>|{\"k\":1}|{\"k\":1}"
      })
  void aParquetValueInAStringColumnIsItsText(String type, String value, String text)
      throws IOException {
    Path file = folder.resolve("rows.parquet");
    try (InputFiles source =
            csv("v\n" + value + "\n", DEFAULTS.withDelimiter('|').withoutQuotes());
        OutputStream out = Files.newOutputStream(file)) {
      ParquetFiles.write(source.into(Schema.parse("v " + type)), out);
    }
    try (InputFiles files = InputFiles.with(DEFAULTS).add(file)) {
      Row row = files.into(Schema.parse("v string")).toList().get(0);
      assertThat(row.get(0)).isEqualTo(text);
    }
  }

  @Test
  void utf8IsRecognisedWhereverACharacterIsCutByABuffer() throws IOException {
    Path file = Files.writeString(folder.resolve("euros.csv"), "sign\n" + "€€\n".repeat(100_000));
    try (InputFiles files = InputFiles.with(DEFAULTS).add(file)) {
      assertThat(files.inferred().toList())
          .hasSize(100_000)
          .allMatch(row -> "€€".equals(row.get(0)));
    }
  }
}
