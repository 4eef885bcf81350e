package dev.tidelog.internal.retention;

import static dev.tidelog.internal.retention.PartitionedLog.column;
import static dev.tidelog.internal.retention.PartitionedLog.generated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.PolicyStatement;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateColumnsTest {
  private static final String NOW = "2024-02-01T02:00:00Z";

  private static RetentionReport report(String columns, String clause, String labels) {
    Field[] fields =
        Stream.of(columns.split(",")).map(PartitionedLog::column).toArray(Field[]::new);
    Map<String, String> values = new HashMap<>();
    String[] parts = labels.split("/", -1);
    for (int i = 0; i < parts.length; i++) {
      values.put(fields[i].name(), parts[i]);
    }
    return PartitionedLog.by(fields).report(clause, NOW, PartitionedLog.file(values, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
   y int, m int, d int           | 30D ON COLUMNS (y, m, d)                            | 2024/1/1      | 2024/1/2
   y int, m int, d int           | 30D AT TIME ZONE 'US/Pacific' ON COLUMNS (Y, m, d)  | 2023/12/31    | 2024/1/1
   y string, m string            | 1D ON COLUMNS (y, m)                                | 2023/12       | 2024/01
   y short, m byte, d int, h int | 2H ON COLUMNS (y, m, d, h)                          | 2024/1/31/23  | 2024/2/1/0
   date date, hour int           | 2H AT TIME ZONE '+05:30' ON COLUMNS (date, hour)    | 2024-02-01/4  | 2024-02-01/5
   a string, b string            | 2H ON COLUMNS (a, b)                                | 2024-01-31/23 | 2024-02-01/00
   dt int, hr int                | 2H ON COLUMNS (dt, hr) WHERE PATTERN='yyyyMMdd'     | 20240131/23   | 20240201/0
   """)
  void aPeriodGoesOnceAllOfItIsBeforeTheBoundary(
      String columns, String clause, String lastDropped, String firstKept) {
    assertThat(report(columns, clause, lastDropped).dropped()).hasSize(1);
    RetentionReport kept = report(columns, clause, firstKept);
    assertThat(kept.dropped()).isEmpty();
    assertThat(kept.skipped()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"24/1/1", "0/1/1", "2023/2/30", "2023/13/1", "2023/0/1", "2023/-1/1", "2023/1"})
  void aLabelThatNamesNoDayStays(String labels) {
    RetentionReport report =
        report("year int, month int, day int", "1D ON COLUMNS (year, month, day)", labels);
    assertThat(report.dropped()).isEmpty();
    assertThat(report.skipped()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
   year int, month int, day int | year, day, month | from the year down
   year int, month int, day int | year, day        | from the year down
   year int, month int, day int | month, day       | from the year down
   year int, week int, c int    | year, week       | from the year down
   a int, b int, c int          | a, c, b          | has the label 25
   a int, b int, c int          | a, b, b          | named twice
   a int, b int, c int          | a, x             | not a partition column
   a int, b double, c int       | a, b             | of type double
   a int, b int, c int          | a, b, c, a, b    | one to four
   """)
  void columnsThatCannotBeMeantAreRefused(String columns, String named, String cause) {
    assertThatThrownBy(() -> report(columns, "1D ON COLUMNS (" + named + ")", "2023/12/25"))
        .isInstanceOfSatisfying(
            TidelogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_POLICY))
        .hasMessageContaining(cause);
  }

  @Test
  void generatedColumnsAreHeldAgainstTheStatistics() {
    PartitionedLog log =
        PartitionedLog.by(
            generated("day date", "CAST(at AS DATE)"), generated("hour int", "HOUR(at)"));
    Map<String, String> labels = Map.of("day", "2024-01-31", "hour", "20");
    String clause = "2H ON COLUMNS (day, hour)";
    assertThat(log.drops(clause, NOW, PartitionedLog.file(labels, "2024-01-31T20:30:00Z")))
        .isTrue();
    assertThat(log.drops(clause, NOW, PartitionedLog.file(labels, "2024-02-01T01:30:00Z")))
        .isFalse();
  }

  @Test
  void aStoredPolicyKeepsItsColumns() {
    List<String> names = List.of("the `year`, (local)", "columns");
    RetentionPolicy policy = RetentionPolicy.keep(1, Granularity.MONTH).onColumns(names);
    Metadata metadata =
        PartitionedLog.by(Field.of(names.get(0), PrimitiveType.INTEGER), column("columns int"))
            .metadata();
    assertThat(
            StoredPolicy.read(StoredPolicy.with(metadata, policy, Map.of()).configuration())
                .orElseThrow()
                .columns())
        .isEqualTo(names);
    assertThat(PolicyStatement.parse("ALTER TABLE t SET POLICY (" + policy + ")").policy())
        .contains(policy);
  }
}
