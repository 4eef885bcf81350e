package dev.tidelog.cli.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvInputTest {
  private static final String CLEAN =
      "id,city,unit_price,day\n1,Tromsø,1234.5,2024-01-31\n2,,-0.25,2024-02-01\n";
  private static final String ROWS = "1|Tromsø|1234.5|2024-01-31 / 2|null|-0.25|2024-02-01";
  private static final String TABLE = "id long, city string, unit_price double, day date";

  static Stream<String> savedByPeople() {
    String semicolons = CLEAN.replace(',', ';');
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.strip(),
        semicolons,
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        "sep=;\n" + semicolons,
        semicolons.replace('.', ','),
        semicolons.replace("1234.5", "1.234,5").replace("0.25", "0,25"),
        semicolons.replace("1234.5", "1\u00A0234,5").replace("0.25", "0,25"),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        CLEAN.replace("1234.5", "1.2345E+03"),
        CLEAN.replace("-0.25", "(0.25)"),
        CLEAN.replace("-0.25", "0.25-"),
        CLEAN.replace("-0.25", "\u22120.25"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ", ").replace("Tromsø", "\"Tromsø\""),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",".repeat(1020) + "\n"),
        CLEAN.replace("\n2", "\n\n   \n,,,\n2") + ",,,\n",
        CLEAN.replaceAll("(?m)^|$", "\"").replace(",", "\",\"").replaceAll("\n\"$", "\n"),
        CLEAN.replace(',', '\t').replace("2024-02-01", "\"2024-02-01\""),
        "Sales report,,,\n,,,\n" + CLEAN,
        "Sales, by city\n\n" + CLEAN,
        "Sales, by city\n" + semicolons,
        "# Exported: 2024-03-01\n# Source: shop\n" + CLEAN,
        "Details,,Values,\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        dates("31/01/2024", "01/02/2024"),
        dates("1/31/2024", "2/1/2024"),
        dates("1/31/24", "2/1/24"),
        dates("31.01.2024", "01.02.2024"),
        dates("2024/01/31", "2024/02/01"),
        dates("31 Jan 2024", "1-Feb-24"),
        dates("\"January 31st, 2024\"", "Feb 1 2024"));
  }

  private static String dates(String first, String second) {
    return CLEAN.replace("2024-01-31", first).replace("2024-02-01", second);
  }

  @ParameterizedTest
  @MethodSource("savedByPeople")
  void aFileAsPeopleSaveItGivesTheRowsOfACleanOne(String csv) {
    assertThat(Load.rows(csv)).isEqualTo(ROWS);
    assertThat(Load.rows(csv, "--into", TABLE)).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "windows-1252",
        "UTF-16",
        "x-UTF-16LE-BOM",
        "UTF-16LE",
        "UTF-16BE",
        "X-UTF-32LE-BOM"
      })
  void commonEncodingsAreRecognised(String encoding) {
    assertThat(Load.rows(CLEAN.getBytes(Charset.forName(encoding)))).isEqualTo(ROWS);
  }

  @Test
  void otherEncodingsMustBeNamed() {
    byte[] cyrillic = "city\nМосква\n".getBytes(Charset.forName("windows-1251"));
    assertThat(Load.refusal(cyrillic)).contains("line 2", "--encoding");
    assertThat(Load.rows(cyrillic, "--encoding", "windows-1251")).isEqualTo("Москва");
  }

  @Test
  void oneBadByteInUtf8IsNotTakenForAnotherEncoding() {
    byte[] bytes = "city\nTromsø\nBodø\nX?\n".getBytes(UTF_8);
    bytes[bytes.length - 2] = (byte) 0xf8;
    assertThat(Load.refusal(bytes)).contains("line 4", "UTF-8");
  }

  @Test
  void gzipIsUnpackedAndATornOneIsRefused() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(CLEAN.getBytes(UTF_8));
    }
    assertThat(Load.rows(packed.toByteArray())).isEqualTo(ROWS);
    assertThat(Load.refusal(Arrays.copyOf(packed.toByteArray(), packed.size() - 12)))
        .contains("Cannot read standard input");
  }

  @Test
  void theHeaderMatchesInAnyCaseOrderAndSpacing() {
    assertThat(Load.rows("DAY,Unit Price ,Id\n2024-01-31,2,1\n", "--into", TABLE))
        .isEqualTo("1|2.0|2024-01-31");
  }

  static Stream<Arguments> doubts() {
    return Stream.of(
        Arguments.of(
            "d\n01/02/2024\n",
            "line 2, column 'd': '01/02/2024'",
            "--date-order dmy",
            "2024-02-01"),
        Arguments.of(
            "a;n\nx;1.234\n", "line 2, column 'n': '1.234'", "--decimal-mark comma", "x|1234"),
        Arguments.of(
            "a,n\nx,\"1,234\"\n", "line 2, column 'n': '1,234'", "--decimal-mark point", "x|1234"),
        Arguments.of("a,n\nx,1\nTotal,1\n", "line 3", "--skip-line 3", "x|1"),
        Arguments.of("a,n\nx,1\nTotal,1\n", "line 3", "--keep-line 3", "x|1 / Total|1"),
        Arguments.of("a,n\n,kg\nx,1\n", "line 2", "--skip-line 2", "x|1"),
        Arguments.of("Details,Values\na,n\nx,1\n", "line 2", "--header-line 2", "x|1"),
        Arguments.of("a,n\nx,1\ny\n", "line 3", "--skip-line 3", "x|1"),
        Arguments.of("a,n\nx,1\ny,1,5\n", "line 3", "--skip-line 3", "x|1"),
        Arguments.of(
            "name\nSmith; John\nDoe; Jane\n",
            "line 1",
            "--header-line 1",
            "Smith; John / Doe; Jane"),
        Arguments.of(
            "a\tb\n1\tx\n2\t\"so\" he said\n", "line 3", "--no-quotes", "1|x / 2|\"so\" he said"),
        Arguments.of("1,x\n2,y\n", "line 1", "--no-header", "1|x / 2|y"));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void aDoubtNamesThePlaceAndTheFlagThatSettlesIt(
      String csv, String place, String flag, String rows) {
    assertThat(Load.refusal(csv)).contains(place, flag);
    assertThat(Load.rows(csv, flag.split(" ", -1))).isEqualTo(rows);
  }

  @Test
  void aValueFarDownTheFileSettlesTheSpellingAndTheType() {
    String csv = "d,n\n" + "01/02/2024,1\n".repeat(50_000) + "13/02/2024,0.5\n";
    assertThat(Load.rows(csv)).startsWith("2024-02-01|1.0 / ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "007|12|string",
        "+4712345678|1|string",
        "555 123 456|1|string",
        "12E3|1|string",
        "1.2.10|1.3.11|string",
        "Nan|Inf|string",
        "9223372036854775807|-1|long",
        "9223372036854775808|1|decimal(38,0)",
        "9007199254740993|0.5|decimal(38,1)",
        "0.30000000000000004|1|double",
        "NaN|1|double",
        "TRUE|false|boolean",
        "2024-01-31|2024-01-31 08:00|timestamp",
        "||string"
      })
  void anInferredTypeLosesNothing(String first, String second, String type) {
    String csv =
        "k,v\na,"
            + Objects.toString(first, "")
            + "\nb,"
            + Objects.toString(second, "")
            + "\nc,"
            + Objects.toString(first, "");
    assertThat(Load.rows(csv, "--types")).isEqualTo("struct<k string, v " + type + ">");
  }

  @Test
  void aColumnThatOneValueTurnsIntoTextIsWarnedOf() {
    String csv = "n\n1\nn/a\n3\n";
    assertThat(Load.run(csv.getBytes(UTF_8)).err()).contains("'n/a' on line 3", "--null");
    assertThat(Load.rows(csv, "--null", "n/a")).isEqualTo("1 / null / 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "long|seven|not a number",
        "long|1.5|not a whole number",
        "long|1.500|not a whole number",
        "byte|128|range of byte",
        "decimal(4,2)|1.005|more decimals",
        "decimal(4,2)|100|too large",
        "float|1e50|range of float",
        "double|n/a|--null",
        "date|2024-02-30|not a date",
        "date|45322|--date-format excel",
        "date|2024-01-31 08:00|time of day",
        "timestamp_ntz|2024-01-31T08:00+01:00|offset",
        "boolean|maybe|neither true",
        "binary|**|base64",
        "array<int>|3|array"
      })
  void aBadValueNamesItsLineAndColumn(String type, String value, String reason) {
    assertThat(Load.refusal("k,v\n\"a\nb\",\nc," + value + "\n", "--into", "k string, v " + type))
        .contains("standard input, line 4, column 'v': '" + value + "'", reason);
  }

  @Test
  void timesWithoutAnOffsetAreInTheZone() {
    assertThat(
            Load.rows(
                "t\n2024-01-31 8:00 PM\n2024-01-31T08:00:00.5+0530\n", "--zone", "Europe/Oslo"))
        .isEqualTo("2024-01-31T19:00:00.000000Z / 2024-01-31T02:30:00.500000Z");
  }

  @Test
  void aUnitIsDroppedOnlyWhenItIsNamed() {
    String csv = "price,weight\n\"-$1,200.50\",3 kg\n";
    assertThat(Load.refusal(csv, "--into", "price double, weight int")).contains("--unit '$'");
    assertThat(Load.rows(csv, "--unit", "$", "--unit", "kg")).isEqualTo("-1200.5|3");
  }

  @Test
  void aLoneColumnMayHaveDecimalCommas() {
    assertThat(Load.rows("price\n1,5\n2\n")).isEqualTo("1.5 / 2.0");
  }

  @Test
  void amountsWithUnitsAndSpreadsheetDatesAreNotInferredSilently() {
    String err =
        Load.run("price,order_date,seat,count\n$5,45322,12B,45322\n".getBytes(UTF_8)).err();
    assertThat(err).contains("--unit '$'", "--date-format excel").doesNotContain("seat", "count");
  }

  @Test
  void aNamedDateFormatIsUsed() {
    assertThat(Load.rows("d\n45322\n", "--into", "d date", "--date-format", "excel"))
        .isEqualTo("2024-01-31");
    assertThat(Load.rows("d\n31|01|2024\n", "--date-format", "dd|MM|yyyy")).isEqualTo("2024-01-31");
  }

  @Test
  void quotedTextIsKeptExactly() {
    assertThat(Load.rows("k,v\n#1,\" a, \"\"b\"\" \"\n2,\"\"\n3,5\" disk\n"))
        .isEqualTo("#1| a, \"b\"  / 2| / 3|5\" disk");
  }

  @Test
  void anUnclosedQuoteDoesNotSwallowTheRowsAfterIt() {
    assertThat(Load.refusal("k,v\n1,\"open\n2,b\n")).contains("line 2", "never closes");
  }

  @Test
  void aColumnThatTheTableLacksIsNeverDroppedUnasked() {
    String csv = "id,note\n1,x\n";
    assertThat(Load.refusal(csv, "--into", TABLE))
        .contains("'note'", "--merge-schema", "--ignore-extra-columns");
    assertThat(Load.rows(csv, "--into", TABLE, "--merge-schema")).isEqualTo("1|x");
    assertThat(Load.rows(csv, "--into", TABLE, "--ignore-extra-columns")).isEqualTo("1");
  }

  @Test
  void severalFilesShareOneSchema(@TempDir Path folder) throws IOException {
    Path other =
        Files.writeString(folder.resolve("more.jsonl"), "{\"ID\": 2.5, \"note\": \"x\"}\n");
    assertThat(Load.rows("id,gap\n1,\n", other.toString())).isEqualTo("1.0|null|null / 2.5|null|x");
  }

  @Test
  void filesThatAreNotTablesAreRefusedByName() {
    assertThat(Load.refusal("")).contains("empty");
    assertThat(Load.refusal("PK\3\4rest")).contains("workbook");
    assertThat(Load.refusal("a,A\n1,2\n")).contains("'A' twice");
    assertThat(Load.refusal("a\n1\n", "missing.csv")).contains("missing.csv", "no such file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,city\nAl,Oslo\nname,city\nBo,Bergen\n",
        "\uFEFFname,city\nAl,Oslo\n\uFEFFname,city\nBo,Bergen\n",
        "\uFEFF\"name\",\"city\"\nAl,Oslo\n\uFEFF\"name\",\"city\"\nBo,Bergen\n",
        "| name | city |\n|:---|---:|\n| Al | Oslo |\n| Bo | Bergen |\n",
        " name | city\n------+------\n Al | Oslo\n Bo | Bergen\n(2 rows)\n",
        "name,city\n----,----\nAl,Oslo\nBo,Bergen\n\n(2 rows affected)\n",
        "name,city\r\nAl,Oslo\r\nBo,Bergen\r\n\032"
      })
  void repeatedHeadersRulesAndFootersAreNotRows(String csv) {
    assertThat(Load.rows(csv)).isEqualTo("Al|Oslo / Bo|Bergen");
    assertThat(Load.rows(csv, "--into", "name string, city string"))
        .isEqualTo("Al|Oslo / Bo|Bergen");
  }

  @Test
  void rowsThatOnlyResembleAHeaderOrARuleAreKept() {
    assertThat(Load.rows("a,b\n-,-\n---,---\nx,b\n")).isEqualTo("-|- / ---|--- / x|b");
    assertThat(Load.rows("word\nword\n")).isEqualTo("word");
    assertThat(Load.rows("a,b\na,b\n", "--keep-line", "2")).isEqualTo("a|b");
  }

  @Test
  void joinedFilesWithAnotherColumnOrderAreRefused() {
    assertThat(Load.refusal("name,city\nAl,Oslo\ncity,name\nBergen,Bo\n"))
        .contains("line 3", "another order");
  }

  @Test
  void textGuardedFromASpreadsheetLosesItsGuard() {
    assertThat(Load.rows("zip,note\n=\"0123\",=\"a\"&\"b\"\n=\"\",\"=\"\"c\"\"\"\n"))
        .isEqualTo("0123|=\"a\"&\"b\" / null|=\"c\"");
  }
}
