package dev.tidelog.internal.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionValuesTest {
  @ParameterizedTest
  @CsvSource({"nan, NaN", "NaN, NaN", "inf, Infinity", "-infinity, -Infinity", "1e3, 1000"})
  void floatingValuesReadAsAnyLanguageSpellsThem(String text, Double value) {
    assertThat(PartitionValues.parse(Field.of("x", PrimitiveType.DOUBLE), text)).isEqualTo(value);
  }
}
