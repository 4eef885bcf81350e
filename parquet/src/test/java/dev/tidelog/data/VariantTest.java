package dev.tidelog.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import java.util.Arrays;
import org.apache.parquet.variant.VariantBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VariantTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "-129",
        "9223372036854775808",
        "0.1",
        "1.0E300",
        "\"é\\n\"",
        "[]",
        "{\"a\":[1,{\"a\":true}],\"b\":{}}"
      })
  void jsonSurvivesTheEncoding(String json) {
    Variant parsed = Variant.parse(json);

    assertThat(Variant.of(parsed.metadata(), parsed.value()).toJson()).isEqualTo(json);
  }

  @Test
  void theOrderOfMembersDoesNotMatter() {
    assertThat(Variant.parse("{\"b\":1,\"a\":2}")).isEqualTo(Variant.parse("{\"a\":2,\"b\":1}"));
  }

  @Test
  void aTimestampIsSpelledAsSparkDoes() {
    VariantBuilder builder = new VariantBuilder();
    builder.appendTimestampTz(1_500_000);
    byte[] value = new byte[9];
    builder.encodedValue().get(value);

    assertThat(Variant.of(Variant.parse("0").metadata(), value).toJson())
        .isEqualTo("\"1970-01-01 00:00:01.5+00:00\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "1 2", "nope"})
  void textThatIsNotOneValueIsRefused(String text) {
    assertThatThrownBy(() -> Variant.parse(text))
        .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_INPUT);
  }

  @Test
  void aBrokenEncodingIsATypedError() {
    Variant array = Variant.parse("[1,2,3]");

    assertThatThrownBy(() -> Variant.of(array.metadata(), Arrays.copyOf(array.value(), 4)).toJson())
        .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_DATA);
  }
}
