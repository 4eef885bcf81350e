package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.RawLog.LEGACY;
import static dev.tidelog.fixture.RawLog.info;
import static dev.tidelog.fixture.RawLog.metadata;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.RawLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes to tables whose features only another engine could have left as they are. */
class ForeignFeaturesTest {
  private static final String COLUMNS = "id long, part string";

  @TempDir Path root;

  private RawLog log(String protocol, String metadata) throws IOException {
    return new RawLog(root).commit(0, info(), protocol, metadata);
  }

  private static String protocol(String readerFeatures, String writerFeatures) {
    return "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[%s],'writerFeatures':[%s]}}"
        .formatted(readerFeatures, writerFeatures);
  }

  private static String identity(long step, long mark) {
    String keys =
        "{'delta.identity.start':0,'delta.identity.step':%d,'delta.identity.highWaterMark':%d}},"
            .formatted(step, mark);
    return metadata("").replace("{}},{", keys.replace("'", "\\'") + "{");
  }

  @Test
  void aMappingModeThatTheProtocolLacksStaysOffUntilItIsSet() throws IOException {
    RawLog log = log(LEGACY, metadata("'delta.columnMapping.mode':'name'"));
    try (Table table = log.open()) {
      table.append(rows(COLUMNS, 1L, "a"));
      table.write().mergeSchema().append(rows(COLUMNS + ", n int", 2L, "b", 3));
      assertThat(lines(table)).containsExactly("1,a,null", "2,b,3");
      assertThat(Files.readString(log.commitFile(2))).doesNotContain("minReaderVersion");

      table.write().set(Map.of("delta.columnMapping.mode", "name"));
      assertThat(lines(table)).containsExactly("1,a,null", "2,b,3");
      assertThat(Files.readString(log.commitFile(3))).contains("minReaderVersion", "physicalName");

      table.write().restore(table.atVersion(1));
      assertThat(table.latest().properties()).doesNotContainKey("delta.columnMapping.mode");
    }
  }

  @Test
  void rowTrackingThatTheProtocolLacksComesOnlyWithIdsForEveryFile() throws IOException {
    RawLog log = log(LEGACY, metadata("'delta.enableRowTracking':'true'"));
    try (Table table = log.open()) {
      table.append(rows(COLUMNS, 1L, "a"));
      table.write().set(Map.of("owner", "me"));
      assertThat(Files.readString(log.commitFile(2))).doesNotContain("writerFeatures");

      table.write().set(Map.of("delta.enableRowTracking", "true"));
      assertThat(Files.readString(log.commitFile(3))).contains("writerFeatures", "baseRowId");

      table.write().restore(table.atVersion(1));
      assertThat(table.latest().properties()).doesNotContainKey("delta.enableRowTracking");
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 5, 9, 9", "-1, -5, -9, -9", "1, 5, 2, 5"})
  void aRestoreNeverWindsAnIdentityColumnBack(long step, long then, long now, long kept)
      throws IOException {
    RawLog log = log(protocol("", "'identityColumns'"), identity(step, then));
    try (Table table = log.commit(1, info(), identity(step, now)).open()) {
      table.write().restore(table.atVersion(0));
      assertThat(
              table.latest().schema().field("id").metadata().number("delta.identity.highWaterMark"))
          .hasValue(kept);
    }
  }

  @Test
  void aRestoreBringsBackADroppedFeatureAndKeepsTheProtectionOfCheckpoints() throws IOException {
    String protection = "delta.requireCheckpointProtectionBeforeVersion";
    RawLog log =
        log(protocol("'deletionVectors'", "'deletionVectors'"), metadata(""))
            .commit(
                1,
                info(),
                protocol("", "'checkpointProtection'"),
                metadata("'" + protection + "':'1'"));
    try (Table table = log.open()) {
      table.write().restore(table.atVersion(0));
      assertThat(Files.readString(log.commitFile(2))).contains("deletionVectors");
      assertThat(table.latest().properties()).containsEntry(protection, "1");
    }
  }

  @Test
  void aRestoreDoesNotPartitionAClusteredTable() throws IOException {
    RawLog log =
        log(LEGACY, metadata(""))
            .commit(
                1,
                info(),
                protocol("", "'clustering','domainMetadata'"),
                metadata("").replace("['part']", "[]"));
    try (Table table = log.open()) {
      assertFails(ErrorCode.INVALID_INPUT, () -> table.write().restore(table.atVersion(0)))
          .hasMessageContaining("clustered");
    }
  }
}
