package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which partition column a policy applies to, and what happens where it fits none. */
class RetentionColumnTest {
  private static final RetentionPolicy DAYS = RetentionPolicy.keep(90, Granularity.DAY);
  private static final RetentionPolicy YEARS = RetentionPolicy.keep(7, Granularity.YEAR);

  @TempDir Path folder;
  private Table table;
  private Retention retention;

  @AfterEach
  void closeTable() {
    table.close();
  }

  private void partitionBy(String columns) {
    ManualClock clock = new ManualClock(Instant.parse("2025-03-20T01:00:00Z"));
    table = new Table(TableOptions.defaults().withClock(clock).context(folder.toString()));
    retention = Retention.of(table);
    List<String> names = Schema.parse(columns).fields().stream().map(Field::name).toList();
    Metadata metadata = Metadata.of("id", Schema.parse("id long, " + columns), names, Map.of(), 0);
    table.context().committer().create(Change.of("CREATE TABLE", List.of(metadata)));
  }

  private void commit(Action action) {
    table.context().committer().commit(state -> Optional.of(Change.of("WRITE", List.of(action))));
  }

  private void add(String... labels) {
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < labels.length; i++) {
      values.put(table.latest().partitionColumns().get(i), labels[i]);
    }
    commit(AddFile.of("after-" + table.latest().version(), values, 1, 0, null, null));
  }

  /** Stores a policy without its column, as release 0.1.0 did. */
  private void storeAsReleased(RetentionPolicy policy) {
    commit(
        table
            .context()
            .log()
            .latest()
            .metadata()
            .withProperty("tidelog.retention.formatVersion", "1")
            .withProperty("tidelog.retention.count", Integer.toString(policy.count()))
            .withProperty("tidelog.retention.granularity", policy.granularity().name()));
  }

  private void assertRefusedEverywhere(RetentionPolicy policy, String naming) {
    assertFails(ErrorCode.INVALID_POLICY, () -> retention.set(policy)).hasMessageContaining(naming);
    assertFails(ErrorCode.INVALID_POLICY, () -> retention.run(policy)).hasMessageContaining(naming);
    storeAsReleased(policy);
    long version = table.latest().version();

    assertThat(retention.policy()).contains(policy);
    assertFails(ErrorCode.INVALID_POLICY, retention::plan).hasMessageContaining(naming);
    assertFails(ErrorCode.INVALID_POLICY, Maintenance.of(table)::maintain)
        .hasMessageContaining(naming);
    assertThat(table.latest().version()).isEqualTo(version);
  }

  @ParameterizedTest
  @CsvSource({
    "string, 2025-03-19",
    "string, 19/3/25",
    "string, 19 Mar 25",
    "string, Mar-25",
    "string, 25Q1",
    "int, 250319",
    "short, 2025",
    "long, 1742342400000"
  })
  void aDateIsNotGuessedBesideAnotherColumnThatMayHoldATime(String type, String label) {
    partitionBy("ingest " + type + ", birth date");
    add(label, "1980-01-01");

    assertRefusedEverywhere(DAYS, "'ingest' has the label '" + label + "'");
  }

  @Test
  void aNamedColumnEndsTheDoubt() {
    partitionBy("ingest string, birth date");
    add("2025-03-19", "1980-01-01");
    add("2020-03-19", "1980-01-01");

    retention.set(DAYS.onColumn("INGEST"));

    assertThat(retention.policy()).contains(DAYS.onColumn("ingest"));
    assertThat(retention.run().partitions()).containsExactly("ingest=2020-03-19/birth=1980-01-01");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1001", "2042"})
  void aStoreNumberIsNoYear(String store) {
    partitionBy("store string");
    add("2001");
    add(store);

    assertRefusedEverywhere(YEARS, "'" + store + "' may be a number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"store string", "ingest string, birth date"})
  void anEmptyTableGivesNoGroundForAGuessButARunOnItIsHarmless(String columns) {
    partitionBy(columns);

    assertFails(ErrorCode.INVALID_POLICY, () -> retention.set(YEARS))
        .hasMessageContaining("no label shows yet");
    assertThat(retention.run(YEARS).dropped()).isEmpty();
  }

  @Test
  void aPatternIsNotTakenForADateColumnBesideAStringColumn() {
    partitionBy("shift string, birth date");
    add("night", "1980-01-01");

    assertFails(ErrorCode.INVALID_POLICY, () -> retention.run(DAYS.withPattern("yyyyMMdd")))
        .hasMessageContaining("'shift'");
  }

  @Test
  void aCertainGuessIsStoredAndLaterLabelsCannotMoveIt() {
    partitionBy("city string, store int, day date");
    add("Oslo", "1001", "2020-01-01");

    retention.set(DAYS);
    add("2025-03-19", "2025", "2025-03-19");

    assertThat(table.latest().properties()).containsEntry("tidelog.retention.column", "day");
    assertThat(retention.run().dropped()).containsExactly("after-0");
  }

  @Test
  void aReleasedPolicyStillRunsWhereThereIsNoDoubtAndItsReportNamesTheColumn() {
    partitionBy("city string, day date");
    add("Oslo", "2020-01-01");
    storeAsReleased(DAYS);

    RetentionReport report = retention.run();

    assertThat(report.dropped()).hasSize(1);
    assertThat(report.policy().column()).contains("day");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2020-01-01", "Oslo"})
  void aPolicyThatFitsNoLabelIsAnError(String label) {
    partitionBy("day string");
    add(label);
    add((String) null);

    assertRefusedEverywhere(
        RetentionPolicy.keep(1, Granularity.MONTH), "its label '" + label + "'");
  }

  @Test
  void aFewOddLabelsAreOnlySkipped() {
    partitionBy("day string");
    add((String) null);
    assertThat(retention.run(DAYS).skipped()).hasSize(1);
    add("backfill");
    add("2020-02-30");
    assertThat(retention.run(DAYS).skipped()).hasSize(3);
  }
}
