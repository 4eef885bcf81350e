package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.history.WriteResult;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Severity;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterTableTest {
  private static final String COLUMNS = "id int, p string, v float";

  @TempDir Path root;

  private Table filled(TableDefinition definition) {
    Table table = Table.create(root.toString(), definition);
    table.append(rows(COLUMNS, 1, "a", 0.1f, 2, "b", null));
    return table;
  }

  private static TableDefinition mapped(String columns) {
    return define(columns)
        .withProperty("delta.columnMapping.mode", "name")
        .withProperty("delta.enableTypeWidening", "true");
  }

  private static void alter(Table table, String clause) {
    table.write().execute("ALTER TABLE t " + clause);
  }

  @Test
  void aColumnThatIsDroppedAndAddedAgainHasNoValues() {
    try (Table table = filled(define(COLUMNS))) {
      WriteResult result =
          table
              .write()
              .alter()
              .set(Map.of("delta.columnMapping.mode", "name"))
              .dropColumn("v")
              .addColumn(Field.of("v", PrimitiveType.STRING))
              .moveFirst("v")
              .renameColumn("id", "the id")
              .commit();
      assertThat(result.version()).isEqualTo(2);
      assertThat(table.latest().schema().names()).containsExactly("v", "the id", "p");
      assertThat(lines(table)).containsExactly("null,1,a", "null,2,b");
      assertThat(lines(table.atVersion(1).scan().rows())).containsExactly("1,a,0.1", "2,b,null");
    }
  }

  @Test
  void aNewNameReachesThePartitionsAndTheStatistics() {
    try (Table table =
        filled(
            mapped(COLUMNS)
                .partitionedBy("p")
                .withProperty("delta.dataSkippingStatsColumns", "id,v"))) {
      table
          .write()
          .alter()
          .renameColumn("P", "part")
          .renameColumn("id", "a.b")
          .dropColumn("v")
          .commit();
      assertThat(table.latest().properties())
          .containsEntry("delta.dataSkippingStatsColumns", "`a.b`");
      assertThat(table.delete(Filter.eq("part", "a")).rowsRemoved()).isEqualTo(1);
      assertThat(lines(table)).containsExactly("2,b");
    }
  }

  @Test
  void aWidenedColumnKeepsItsValuesAndFindsThem() {
    try (Table table = filled(mapped(COLUMNS))) {
      table
          .write()
          .alter()
          .widenColumn("id", PrimitiveType.LONG)
          .widenColumn("id", new DecimalType(22, 2))
          .widenColumn("v", PrimitiveType.DOUBLE)
          .commit();
      assertThat(lines(table.latest().scan().where(Filter.eq("v", (double) 0.1f)).rows()))
          .containsExactly("1.00,a," + (double) 0.1f);
      assertThat(
              table
                  .latest()
                  .schema()
                  .field("id")
                  .metadata()
                  .text("delta.typeChanges")
                  .orElseThrow()
                  .replace('"', '\''))
          .isEqualTo(
              "[{'fromType':'integer','toType':'long'},{'fromType':'long','toType':'decimal(22,2)'}]");
    }
  }

  @Test
  void pathsLeadIntoArraysAndMaps() {
    try (Table table =
        filled(mapped(COLUMNS + ", m map<string, array<struct<x: int, y: int>>>, n array<int>"))) {
      alter(table, "ADD COLUMN m.value.element.z date COMMENT 'a\\tb' AFTER x");
      alter(table, "DROP COLUMNS IF EXISTS (m.value.element.y, nothing)");
      alter(table, "ALTER COLUMN n.element TYPE BIGINT, m.value.element.x AFTER z");
      assertThat(table.latest().schema().toString())
          .isEqualTo(
              Schema.parse(
                      COLUMNS + ", m map<string, array<struct<z: date, x: int>>>, n array<long>")
                  .toString());
      assertThat(table.latest().schema().toJson())
          .contains("\"fieldPath\":\"element\"", "\"comment\":\"a\\tb\"");
    }
  }

  @Test
  void aDefaultFillsLaterRowsOnly() {
    try (Table table =
        filled(define(COLUMNS).withProperty("delta.feature.allowColumnDefaults", "supported"))) {
      assertFails(
          ErrorCode.INVALID_INPUT, () -> table.write().alter().setDefault("v", "'many'").commit());
      table.write().alter().setDefault("v", "1 + 1").commit();
      table.append(rows("id int", 3));
      table.write().alter().dropDefault("v").commit();
      table.append(rows("id int", 4));
      assertThat(lines(table)).containsExactly("1,a,0.1", "2,b,null", "3,null,2.0", "4,null,null");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "RENAME COLUMN v TO w | delta.columnMapping.mode",
        "DROP COLUMN v | delta.columnMapping.mode",
        "ADD COLUMN `a b` int | delta.columnMapping.mode",
        "ALTER COLUMN id TYPE bigint | delta.enableTypeWidening",
        "ALTER COLUMN v SET DEFAULT 1 | delta.feature.allowColumnDefaults",
        "ADD COLUMN t timestamp_ntz | delta.feature.timestampNtz",
        "ALTER COLUMN v SET NOT NULL | CHECK (v IS NOT NULL)",
        "ADD CONSTRAINT small CHECK (id < 2) | id = '2'",
        "ADD COLUMNS (w int, ID int) | already a column",
        "ADD COLUMN w int AFTER nothing | nothing",
        "DROP CONSTRAINT nothing | IF EXISTS",
        "DROP FEATURE rowTracking | inCommitTimestamp",
        "RENAME COLUMN v AS w | Expected"
      })
  void aRefusalSaysWhatWouldHelpAndCommitsNothing(String clause, String named) {
    try (Table table = filled(define(COLUMNS))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> alter(table, clause)).hasMessageContaining(named);
      assertThat(table.latest().version()).isEqualTo(1);
    }
  }

  @Test
  void aColumnThatARuleReadsKeepsItsName() {
    try (Table table =
        Table.create(
            root.toString(), mapped("id int, at timestamp, v int").partitionedBy("day(at)"))) {
      table.write().alter().addConstraint("positive", "id > 0").commit();
      Retention.of(table).set(RetentionPolicy.keep(30, Granularity.parse("D")));
      Map.of("id", "positive", "at", "at_day", "at_day", "retention policy")
          .forEach(
              (column, rule) ->
                  assertFails(
                          ErrorCode.INVALID_INPUT,
                          () -> table.write().alter().renameColumn(column, "other").commit())
                      .hasMessageContaining(rule));
      assertFails(
              ErrorCode.INVALID_INPUT,
              () ->
                  table
                      .write()
                      .alter()
                      .dropColumn("v")
                      .addColumn(Field.of("v", PrimitiveType.INTEGER))
                      .addConstraint("set", "v IS NOT NULL")
                      .commit())
          .hasMessageContaining("Commit that change first");
    }
  }

  @Test
  void anAlterationCanBePreviewedAndHappensOnce() {
    try (Table table = filled(define(COLUMNS))) {
      AlterTable add =
          table
              .write()
              .application("migration", 1)
              .alter()
              .addColumn(Field.of("w", PrimitiveType.DATE));
      assertThat(
              Stream.of(add.preview(), add.commit(), add.commit())
                  .map(result -> result.outcome() + " " + result.version()))
          .containsExactly("PREVIEW 1", "COMMITTED 2", "ALREADY_WRITTEN 2");
    }
  }

  @Test
  void droppingFeaturesLeadsBackToTheFirstProtocolWithTheSameTimes() throws IOException {
    try (Table table = filled(define(COLUMNS).withProperty("delta.enableRowTracking", "true"))) {
      Instant time = table.timeOf(1).timestamp();
      assertFails(ErrorCode.INVALID_INPUT, () -> alter(table, "DROP FEATURE domainMetadata"))
          .hasMessageContaining("rowTracking");
      Stream.of("rowTracking", "domainMetadata", "inCommitTimestamp")
          .forEach(name -> table.write().droppingFeature(name).commit());
      assertThat(Files.readString(new RawLog(root).commitFile(4)))
          .contains("\"minWriterVersion\":2}");
      assertThat(table.timeOf(1).timestamp()).isEqualTo(time);
      assertThat(lines(table)).hasSize(2);
      assertThat(Recovery.at(root.toString()).check(Depth.CONTENT).findings())
          .noneMatch(finding -> finding.severity() == Severity.ERROR);
    }
  }
}
