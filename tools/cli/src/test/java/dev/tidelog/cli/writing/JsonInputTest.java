package dev.tidelog.cli.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1,\"city\":\"Oslo\"}\n{\"id\":2}\n",
        "\uFEFF{\"id\":1,\"city\":\"Oslo\"}\r\n  \r\n{\"city\":null,\"ID\":2,}",
        "// exported\n[\n {\"id\": 1,\n \"city\": \"Oslo\"},\n {\"id\": 2}\n]"
      })
  void linesAndArraysGiveTheSameRows(String json) {
    assertThat(Load.rows(json)).isEqualTo("1|Oslo / 2|null");
    assertThat(Load.rows(json, "--into", "id int, city string")).isEqualTo("1|Oslo / 2|null");
  }

  @Test
  void nestedTypesAreInferredFromEveryRecord() {
    String json =
        """
        {"s": {"a": 1}, "l": [], "zip": "0150", "at": "2024-01-31T08:00:00Z", "big": 123456789012345678901}
        {"s": {"a": 1.5, "b": true}, "l": [{"x": 1}], "zip": "5003", "none": null}
        """;
    assertThat(Load.rows(json, "--types"))
        .isEqualTo(
            "struct<s struct<a double, b boolean>, l array<struct<x long>>, zip string, at timestamp, big decimal(38,0), none string>");
  }

  @Test
  void everyFormThatReadPrintsLoadsBack() {
    String json =
        """
        {"d": "12.50", "f": "NaN", "b": "AQI=", "m": {"k": 1}, "p": [[1, "a"]], "v": {"x": [1]}, "t": "2024-01-31T08:00:00.000001"}
        """;
    assertThat(
            Load.rows(
                json,
                "--into",
                "d decimal(5,2), f float, b binary, m map<string,int>, p map<int,string>, v variant, t timestamp_ntz"))
        .isEqualTo("12.50|NaN|AQI=|{\"k\":1}|[[1,\"a\"]]|{\"x\":[1]}|2024-01-31T08:00:00.000001");
  }

  @Test
  void aColumnOfMixedKindsKeepsEveryValueAsText() {
    Cli.Run run = Load.run("{\"v\": 1}\n{\"v\": {\"a\": 1.10}}\n".getBytes(UTF_8));
    assertThat(run.out()).isEqualTo("1 / {\"a\":1.10}\n");
    assertThat(run.err()).contains("column 'v' mixes");
  }

  @Test
  void anObjectInAStringColumnGivesAWarning() {
    Cli.Run run =
        Load.run("{\"v\": 1}\n{\"v\": {\"a\": 1}}\n".getBytes(UTF_8), "--into", "v string");
    assertThat(run.out()).isEqualTo("1 / {\"a\":1}\n");
    assertThat(run.err()).contains("column 'v'", "line 2", "JSON text");
  }

  @Test
  void aNewMemberOfAStructIsLikeANewColumn() {
    String json = "{\"s\": {\"b\": 2}}";
    assertThat(Load.refusal(json, "--into", "s struct<a: int>"))
        .contains("'s.b'", "--merge-schema");
    assertThat(Load.rows(json, "--into", "s struct<a: int>", "--merge-schema"))
        .isEqualTo("{\"a\":null,\"b\":2}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"id\": 2|not valid JSON", "{\"id\": 2, \"id\": 3}|Duplicate",
            "7|does not start a JSON object",
        "{\"id\": \"x\"}|column 'id': 'x'", "{\"id\": null}|does not allow null",
            "{\"id\": 1e999999999}|exponent",
        "{\"id\": 2, \"ID\": 3}|second value"
      })
  void aBadRecordNamesItsLine(String record, String reason) {
    assertThat(
            Load.refusal(
                "{\"id\": 1}\n" + record + "\n{\"id\": 9}\n", "--into", "id long not null"))
        .contains("line 2", reason);
  }

  @Test
  void halfACharacterIsRefusedRatherThanReplaced() {
    assertThat(Load.rows("{\"s\": \"\\ud83d\\ude00\"}")).isEqualTo("😀");
    assertThat(Load.refusal("{\"s\": \"a\\ud83d\"}")).contains("line 1, column 's'", "surrogate");
  }

  @Test
  void endlessNestingAndEndlessKeysAreRefused() {
    assertThat(Load.refusal("{\"a\":".repeat(5000))).contains("nesting depth");
    String keys =
        IntStream.range(0, 30_000)
            .mapToObj(i -> "{\"m\": {\"k" + i + "\": 1}}")
            .collect(Collectors.joining("\n"));
    assertThat(Load.refusal(keys)).contains("map column");
    assertThat(Load.rows(keys, "--into", "m map<string,int>")).endsWith("{\"k29999\":1}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```json\n{\"a\":\"`x\"}\n{\"a\":\"y\"}\n```\n",
        "\uFEFF{\"a\":\"`x\"}\r\n\uFEFF{\"a\":\"y\"}\r\n"
      })
  void codeFencesAndTheMarksOfJoinedFilesAreSkipped(String json) {
    assertThat(Load.rows(json)).isEqualTo("`x / y");
  }
}
