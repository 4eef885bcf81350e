package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionTest {
  @TempDir Path root;

  @Test
  void aDefinitionThatOtherEnginesCouldNotReadLeavesNothing() {
    TableDefinition plain = define("id int, d date, s struct<a: int>");
    for (TableDefinition bad :
        List.of(
            define("a int, A int"),
            define("a array<struct<b: int, B: int>>"),
            TableDefinition.of(Schema.of()),
            define("a int").partitionedBy("a"),
            plain.partitionedBy("s"),
            plain.partitionedBy("s.a"),
            plain.partitionedBy("id", "ID"),
            plain.partitionedBy("nope"),
            plain.partitionedBy("day(id)"),
            plain.partitionedBy("hour(d)"),
            plain.partitionedBy("id").clusteredBy("d"),
            plain.withProperty("delta.constraints.c", "nope > 1"),
            define("`a b` int").withProperty("delta.columnMapping.mode", "none"),
            define("_change_type int").withProperty("delta.enableChangeDataFeed", "true"))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> Table.create(root.toString(), bad));
    }
    assertThat(root).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "delta.logRetentionDuration, interval 1 month, INVALID_INPUT, month",
    "delta.appendOnly, yes, INVALID_INPUT, true",
    "delta.checkpointInterval, 0, INVALID_INPUT, whole number",
    "delta.apendOnly, true, INVALID_INPUT, delta.appendOnly",
    "delta.inCommitTimestampEnablementVersion, 0, INVALID_INPUT, kept by the table",
    "tidelog.pin.audit, 0, INVALID_INPUT, unpin",
    "delta.columnMapping.mode, id, INVALID_INPUT, none to name",
    "delta.constraints.big, id > 5, INVALID_INPUT, already has",
    "delta.dataSkippingStatsColumns, nope, INVALID_INPUT, nope",
    "delta.feature.catalogManaged, supported, UNSUPPORTED_FEATURE, catalogManaged",
    "delta.enableIcebergCompatV2, true, UNSUPPORTED_FEATURE, IcebergCompatV2"
  })
  void aBadPropertyIsRefusedAndCommitsNothing(
      String key, String value, ErrorCode code, String naming) {
    try (Table table = Table.create(root.toString(), define("id int"))) {
      table.append(rows("id int", 1));
      assertFails(code, () -> table.write().set(Map.of(key, value))).hasMessageContaining(naming);
      assertThat(table.latest().version()).isEqualTo(1);
    }
  }

  @Test
  void propertiesAreStoredInDeltasSpellingAndBringTheirFeatures() {
    try (Table table = Table.create(root.toString(), define("id int"))) {
      table
          .write()
          .set(
              Map.of(
                  "DELTA.enablechangedatafeed", "TRUE", "delta.feature.v2Checkpoint", "supported"));
      assertThat(table.latest().properties())
          .containsEntry("delta.enableChangeDataFeed", "true")
          .doesNotContainKey("delta.feature.v2Checkpoint");
      assertThat(table.latest().features())
          .contains("changeDataFeed", "v2Checkpoint", "inCommitTimestamp");
      assertThat(table.write().unset(List.of("delta.enableChangeDataFEED")).outcome())
          .isEqualTo(Outcome.COMMITTED);
      assertThat(table.write().unset(List.of("delta.enableChangeDataFeed")).outcome())
          .isEqualTo(Outcome.NOTHING_TO_DO);
    }
  }

  @Test
  void columnMappingCanBeTurnedOnOverExistingFilesButNotOff() {
    try (Table table = Table.create(root.toString(), define("id int, p int").partitionedBy("p"))) {
      table.append(rows("id int, p int", 1, 2));
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.write().mergeSchema().append(rows("`a b` int", 3)))
          .hasMessageContaining("columnMapping");
      table.write().set(Map.of("delta.columnMapping.mode", "name"));
      table.write().mergeSchema().append(rows("`a b` int", 3));
      assertThat(lines(table)).containsExactly("1,2,null", "null,null,3");
      assertFails(
          ErrorCode.INVALID_INPUT, () -> table.write().unset(List.of("delta.columnMapping.mode")));
    }
  }

  @Test
  void aConstraintIsCheckedAgainstRowsThatArriveWhileItIsBeingAdded() {
    StoreSpy store = new StoreSpy();
    try (Table other = Table.create(root.toString(), define("id int"));
        Table table = Table.open(root.toString(), TableOptions.defaults().withStores(store))) {
      store.once(
          "createIfAbsent",
          "1.json",
          call -> {
            other.append(rows("id int", -1));
            return call.run();
          });
      assertFails(
              ErrorCode.INVALID_INPUT,
              () -> table.write().set(Map.of("delta.constraints.positive", "id > 0")))
          .hasMessageContaining("-1");
    }
  }
}
