package dev.tidelog.cli.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnNamesTest {
  @ParameterizedTest
  @CsvSource({"_id,id", "id,_id", "__id,_id", "q1_1,q11", "q11,q1_1", "v1.10,v11_0"})
  void aLeadingUnderscoreOrASeparatorBetweenDigitsMakesAnotherName(String name, String column) {
    String json = "{\"" + name + "\": 7}";
    assertThat(Load.refusal(json, "--into", column + " int")).contains("no column '" + name + "'");
    assertThat(Load.rows(json, "--into", column + " int", "--merge-schema", "--types"))
        .contains(name, "long");
  }

  @ParameterizedTest
  @CsvSource({
    "Unit Price,unit_price",
    "unitPrice,unit_price",
    "Q1 1,q1_1",
    "Line 1,line1",
    "_Row Id,_row_id"
  })
  void aNameThatDiffersInSpellingFillsTheColumnAndSaysSo(String name, String column) {
    Cli.Run run = Load.run((name + "\n7\n").getBytes(UTF_8), "--into", column + " int");
    assertThat(run.out()).isEqualTo("7\n");
    assertThat(run.err()).contains("'" + name + "' fills the column '" + column + "'");
  }

  @Test
  void letterCaseAloneIsNotWorthAWord() {
    Cli.Run run = Load.run("ID\n7\n".getBytes(UTF_8), "--into", "id int");
    assertThat(run.out() + run.err()).isEqualTo("7\n");
  }

  @Test
  void anExactNameWinsEvenIfItComesLater() {
    String json = "{\"Unit Price\": \"high\"}\n{\"unit_price\": 2}";
    assertThat(Load.refusal(json, "--into", "unit_price int")).contains("no column 'Unit Price'");
    assertThat(Load.rows(json, "--into", "unit_price int", "--merge-schema"))
        .isEqualTo("null|high / 2|null");
    assertThat(Load.rows(json, "--into", "unit_price int", "--ignore-extra-columns"))
        .isEqualTo("null / 2");
  }

  @Test
  void anExactNameWinsInsideAStruct() {
    assertThat(
            Load.rows(
                "{\"s\": {\"aB\": \"x\", \"a_b\": 1}}",
                "--into",
                "s struct<a_b: int>",
                "--merge-schema"))
        .isEqualTo("{\"a_b\":1,\"aB\":\"x\"}");
  }
}
