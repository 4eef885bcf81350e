package dev.tidelog.internal.skipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilePrunerTest {
  private static final Schema DATA =
      Schema.parse("id long, x double, s string, at timestamp, big decimal(30,2), p int");

  private static FilePruner pruner(String sql) {
    List<Field> fields = new ArrayList<>(DATA.fields());
    fields.add(TimePartition.define("at_day", List.of(DATA.field("at")), ChronoUnit.DAYS));
    return FilePruner.of(
        Filter.parse(sql),
        Metadata.of("t", new Schema(fields), List.of("p", "at_day"), Map.of(), 0),
        ColumnMapping.NONE);
  }

  private static AddFile file(String statistics) {
    return AddFile.of(
        "f", Map.of("p", "1", "at_day", "2024-03-10"), 1, 0, statistics.replace('\'', '"'), null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "id = 10; true",
        "id = 21; false",
        "id < 10; false",
        "not id >= 10; false",
        "id in (1, 15); true",
        "id in (1, 25); false",
        "id is null; false",
        "x > 100; true",
        "x = 'NaN'; true",
        "x = 100; false",
        "x < 1; false",
        "not x <= 2; true",
        "x not in (1, 2); true",
        "s = 'abczzz'; true",
        "s = 'abc😀'; true",
        "s = 'abd'; false",
        "s is null; true",
        "at = '2024-03-10 12:00:00.000999'; true",
        "at = '2024-03-10 12:00:00.001'; false",
        "big = 12345678901234567890.12; true",
        "big = 1; false",
        "p = 2 or id = 15; true",
        "p = 2 or id = 5; false",
        "p = id; true",
        "(p, id) in ((1, 15), (2, 30)); true",
        "(p, id) in ((2, 15), (3, 15)); false",
        "(p, id) in ((1, 5), (1, 25)); false",
        "(id, s) in ((15, null)); true",
        "(id, s) in ((null, 'a')); false",
        "(p, id) not in ((1, 15)); true",
        "(p, at_day) not in ((1, '2024-03-10')); false",
        "id + 1 = 0; true"
      })
  void skipsOnlyFilesThatCannotMatch(String sql, boolean kept) {
    AddFile file =
        file(
            "{'numRecords':5,'minValues':{'id':10,'x':1.0,'s':'a','big':1.2345678901234567E19},"
                + "'maxValues':{'id':20,'x':2.0,'s':'abc\uFFFD','at':'2024-03-10T12:00:00.000Z','big':1.2345678901234567E19},'nullCount':{'id':0,'s':2}}");
    assertThat(pruner(sql).mayMatch(file)).isEqualTo(kept);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "{'minValues':{'id':",
        "{'minValues':{'id':'x'},'maxValues':null}",
        "{'minValues':{'id':{'a':9}},'nullCount':[1]}"
      })
  void unreadableStatisticsKeepTheFile(String statistics) {
    assertThat(pruner("id = 1").mayMatch(file(statistics))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "p = 1, true",
    "p + 1 = 2 or id = 3, true",
    "p = 1 and id = 3, false",
    "not (p = 2 and id = 3), true",
    "not p = null, false",
    "'(p, at_day) in ((1, \"2024-03-10\"))', true",
    "'(p, id) in ((1, 3))', false"
  })
  void allRowsMatchOnlyWherePartitionValuesProveIt(String sql, boolean all) {
    assertThat(pruner(sql).allRowsMatch(file("{}").partitionValues())).isEqualTo(all);
  }

  @Test
  void aGeneratedDayPrunesWithRoomForAWriterInAnotherZone() {
    Map<String, String> day = file("{}").partitionValues();
    assertThat(pruner("at >= '2024-03-11 11:00'").partitionMayMatch(day)).isTrue();
    assertThat(pruner("at < '2024-03-09 11:00'").partitionMayMatch(day)).isTrue();
    assertThat(pruner("at >= '2024-03-12'").partitionMayMatch(day)).isFalse();
    assertThat(pruner("at >= '2024-01-01'").allRowsMatch(day)).isFalse();
  }
}
