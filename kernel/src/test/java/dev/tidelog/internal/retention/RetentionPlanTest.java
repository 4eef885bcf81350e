package dev.tidelog.internal.retention;

import static dev.tidelog.internal.retention.PartitionedLog.by;
import static dev.tidelog.internal.retention.PartitionedLog.column;
import static dev.tidelog.internal.retention.PartitionedLog.file;
import static dev.tidelog.internal.retention.PartitionedLog.generated;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.retention.RetentionReport;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionPlanTest {
  private static final String NOW = "2025-05-16T03:20:00Z";
  private static final PartitionedLog TEXT = by(column("p string"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1D | MM-dd-yyyy          | 12-31-2024          | 05-15-2025
          1D | d MMM yy            | 14 MAY 25           | 15 May 25
          1D | uuuu/DDD            | 2025/134            | 2025/135
          1D | yyyy-MM             | 2025-04             | 2025-05
          1D | yyyy'Q'Q            | 2025Q1              | 2025Q2
          1M | yyyyMMdd            | 20250331            | 20250401
          1Y | yyyy                | 2023                | 2024
          2H | yyyy-MM-dd'T'HH:mm  | 2025-05-16T00:59    | 2025-05-16T01:00
          2H | yyyy-MM-dd hh a     | 2025-05-16 12 AM    | 2025-05-16 01 AM
          """)
  void aLabelGoesOnceItsWholePeriodIsPast(String keep, String pattern, String old, String recent) {
    String clause = keep + " WHERE PATTERN=\"" + pattern + '"';
    RetentionReport report = TEXT.report(clause, NOW, file(old, null), file(recent, null));
    assertThat(report.partitions()).containsExactly("p=" + old);
    assertThat(report.skipped()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "MM-dd",
        "yyyy-dd",
        "yyyy-mm-dd",
        "YYYY-MM-dd",
        "yyyy-MM-DD",
        "yyyy-MM-HH",
        "y-MM",
        "yyyy-MM-dd-hh",
        "yyyy[-MM]",
        "yyyy-'MM",
        "dt=yyyy",
        "'yyyy'"
      })
  void aPatternThatNamesNoPeriodIsRefused(String pattern) {
    assertThatThrownBy(() -> TEXT.report("1D WHERE PATTERN=\"" + pattern + '"', NOW))
        .hasMessageContaining("'" + pattern + "' cannot name a period");
  }

  @ParameterizedTest
  @NullAndEmptySource
  @ValueSource(strings = {"backfill", "2021-02-29", "2020-01-01x", "20-01-01", "+999999999-12-31"})
  void aLabelThatCannotBeReadStaysAndIsListed(String label) {
    RetentionReport report = TEXT.report("1D", NOW, file(label, null));
    assertThat(report.dropped()).isEmpty();
    assertThat(report.skipped()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp, 2025-05-14T23:59:59.999999Z, true",
    "timestamp, 2025-05-15T00:00:00Z, false",
    "timestamp, 2025-05-15T08:00:00+09:00, true",
    "timestamp, 2025-05-14 11:59:59, true",
    "timestamp, 2025-05-14 12:00:00, false",
    "timestamp_ntz, 2025-05-14 12:00:00, false"
  })
  void aTimestampWithoutAnOffsetCountsAsTwelveHoursLater(String type, String value, boolean goes) {
    assertThat(by(column("p " + type)).drops("1D", NOW, file(value, null))).isEqualTo(goes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          date      | cast(`at` as date)              | 2025-04-30           | 2025-05-01
          date      | TRUNC(at, 'mm')                 | 2025-04-01           | 2025-05-01
          timestamp | date_trunc('HOUR', at)          | 2025-04-30T23:00:00Z | 2025-05-01T00:00:00Z
          string    | DATE_FORMAT(at, 'yyyy-MM-dd-HH') | 2025-04-30-23       | 2025-05-01-00
          """)
  void aGeneratedLabelGoesOnlyWithStatisticsThatAgree(
      String type, String expression, String old, String recent) {
    PartitionedLog table = by(generated("p " + type, expression), column("city string"));
    assertThat(table.drops("15D", NOW, file(old, "2025-04-30T23:59:59.999Z"))).isTrue();
    assertThat(table.drops("15D", NOW, file(recent, "2025-04-30T23:59:59.999Z"))).isFalse();
    assertThat(table.drops("15D", NOW, file(old, null))).isFalse();
    assertThat(table.report("15D", NOW, file(old, "2025-05-01T00:00:00.000Z")).skipped())
        .hasSize(1);
  }

  @Test
  void aYearMonthAndDayOfOneTimestampAreOnePartition() {
    PartitionedLog table =
        by(
            generated("y int", "YEAR(at)"),
            generated("m int", "MONTH(at)"),
            generated("d int", "DAY(at)"));
    assertThat(table.drops("1D", NOW, file(Map.of("y", "2025", "m", "5", "d", "13"), null)))
        .isTrue();
    assertThat(table.drops("1D", NOW, file(Map.of("y", "2025", "m", "5", "d", "14"), null)))
        .isFalse();
    assertThat(table.drops("1D", NOW, file(Map.of("y", "2020", "d", "1"), null))).isFalse();
  }

  @Test
  void aLabelMadeFromADateIsExact() {
    PartitionedLog table = by(generated("p string", "DATE_FORMAT(born, 'yyyy-MM')"));
    assertThat(table.drops("15D AT TIME ZONE 'Asia/Tokyo'", NOW, file("2025-04", null))).isTrue();
  }

  @Test
  void labelsAndStatisticsAreFoundByTheirPhysicalNames() {
    Field source = column("seen timestamp");
    Field day = generated("day date", "CAST(seen AS DATE)");
    Schema schema =
        Schema.of(
            source.withMetadata(source.metadata().with(ColumnMapping.PHYSICAL_NAME, "at")),
            day.withMetadata(day.metadata().with(ColumnMapping.PHYSICAL_NAME, "p")));
    PartitionedLog table =
        new PartitionedLog(
            Metadata.of("id", schema, List.of("day"), Map.of(), 0), ColumnMapping.NAME);
    RetentionReport report = table.report("1D", NOW, file("2025-05-14", "2025-05-14T01:00:00Z"));
    assertThat(report.partitions()).containsExactly("day=2025-05-14");
    assertThat(report.rows()).hasValue(1);
    assertThat(report.bytes()).isEqualTo(10);
  }

  @Test
  void aColumnIsNeverGuessed() {
    assertThatThrownBy(() -> by().report("1D", NOW)).hasMessageContaining("no partition column");
    assertThatThrownBy(() -> by(column("a date"), column("b date")).report("1D", NOW))
        .hasMessageContaining("more than one");
    assertThatThrownBy(() -> by(column("a string"), column("b string")).report("1D", NOW))
        .hasMessageContaining("ON COLUMN");
    assertThatThrownBy(() -> by(column("p int")).report("1Y", NOW))
        .hasMessageContaining("give a pattern");
    assertThatThrownBy(() -> TEXT.report("1D ON COLUMN at", NOW))
        .hasMessageContaining("not a partition");
  }
}
