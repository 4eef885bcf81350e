package dev.tidelog.schema;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaTest {
  @Test
  void textAndJsonBothRoundTrip() {
    Schema schema =
        Schema.parse(
            "id BIGINT NOT NULL, `a ``b` decimal(10, 2), m map<string,array<struct<x: int, y timestamp_ntz>>>");
    assertThat(schema.field("ID")).isEqualTo(Field.of("id", PrimitiveType.LONG).notNull());
    assertThat(schema.field(1)).isEqualTo(Field.of("a `b", new DecimalType(10, 2)));
    assertThat(Schema.parse(schema.toString())).isEqualTo(schema);
    assertThat(Schema.fromJson(schema.toJson())).isEqualTo(schema);
  }

  @Test
  void annotationsThatWeDoNotKnowAreKept() {
    String json =
        "{'type':'struct','fields':[{'name':'a','type':'long','nullable':true,'metadata':{'x':[1.50,{'y':null}]}}]}"
            .replace('\'', '"');
    assertThat(Schema.fromJson(json).toJson()).isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "id",
        "id lung",
        "id long,",
        "id long x",
        "p decimal(39,0)",
        "a array<int",
        "`a int"
      })
  void badTextIsRefused(String text) {
    assertFails(ErrorCode.INVALID_INPUT, () -> Schema.parse(text));
  }

  @Test
  void aCommentKeepsItsBackslashesAndANameMayBeAnyWord() {
    Schema schema = Schema.parse("not varchar(3) comment 'it''s C:\\', 1e5 int, comment: dec(5)");
    assertThat(schema.names()).containsExactly("not", "1e5", "comment");
    assertThat(schema.field(0).metadata().text("comment")).contains("it's C:\\");
    assertThat(schema.field(2).type()).isEqualTo(new DecimalType(5, 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "id; the end: expected a type such as",
        "id lnog, b int; 'lnog, b int': expected a type such as",
        "id long b int; 'b int': expected a comma or the end",
        "id long,; the end: expected a name",
        "id long not; the end: expected NULL",
        "id int(3); expected int without a size",
        "a array<int; the end: expected '>'"
      })
  void anErrorSaysWhatWasExpectedAndWhere(String text, String message) {
    assertFails(ErrorCode.INVALID_INPUT, () -> Schema.parse(text)).hasMessageContaining(message);
  }

  @Test
  void nestingIsBounded() {
    assertFails(ErrorCode.INVALID_INPUT, () -> Schema.parse("a " + "array<".repeat(100_000)))
        .hasMessageContaining("100 levels");
  }
}
