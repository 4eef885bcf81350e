package dev.tidelog.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.WrittenFiles;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.flink.PendingCommit.Place;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commits that a restored job can come with, each of them stored and read back first. */
class CheckpointCommitterTest {
  private static final Schema SCHEMA = Schema.parse("id long, city string not null");
  private static final TableOptions OPTIONS = TableOptions.defaults();

  @TempDir Path folder;
  private Table table;
  private boolean resumesAnyway;

  @BeforeEach
  void create() {
    table = Table.create(folder.toString(), SCHEMA);
  }

  @AfterEach
  void close() {
    table.close();
  }

  private PendingCommit append(String run, long previous, long checkpoint, long id) {
    return new PendingCommit(
        new Place("job", run, previous, checkpoint),
        List.of(),
        List.of(
            table
                .write()
                .task()
                .write(Rows.of(SCHEMA, List.of(Row.of(SCHEMA, id, run))), OPTIONS)));
  }

  private boolean commit(PendingCommit pending) throws IOException {
    SinkSettings settings =
        new SinkSettings(
            new TableAddress(folder.toString(), Map.of()),
            FlinkTypes.toFlink(SCHEMA),
            List.of(),
            List.of(),
            Map.of(),
            resumesAnyway);
    try (CheckpointCommitter committer = new CheckpointCommitter(settings)) {
      return committer.commit(
          PendingCommit.FORMAT.deserialize(1, PendingCommit.FORMAT.serialize(pending)));
    }
  }

  @Test
  void aRepeatIsSkippedButAnotherRunsCheckpointOfThatNumberIsRefused() throws IOException {
    PendingCommit first = append("a", 0, 3, 1);
    assertThat(List.of(commit(first), commit(append("a", 3, 4, 2)), commit(first)))
        .containsExactly(true, true, false);
    PendingCommit twin = append("b", 3, 4, 3);
    assertThatThrownBy(() -> commit(twin)).hasMessageContaining("written twice");
    assertThat(Contents.count(table)).isEqualTo(2);
    resumesAnyway = true;
    assertThat(List.of(commit(twin), commit(twin))).containsExactly(true, false);
    assertThat(Contents.count(table)).isEqualTo(3);
  }

  @Test
  void aTableThatLacksAnEarlierCheckpointIsRefused() throws IOException {
    commit(append("a", 0, 1, 1));
    assertThatThrownBy(() -> commit(append("a", 2, 3, 3)))
        .hasMessageContaining("rows would be missing");
    assertThat(Contents.count(table)).isOne();
  }

  @Test
  void rowsFromBeforeAConstraintAreCheckedAgainstIt() throws IOException {
    PendingCommit good = append("a", 0, 1, 1);
    PendingCommit bad = append("a", 1, 2, -1);
    table.write().alter().addConstraint("positive", "id > 0").commit();
    assertThat(List.of(commit(good), commit(good))).containsExactly(true, false);
    assertThatThrownBy(() -> commit(bad)).hasMessageContaining("positive");
    assertThat(Contents.count(table)).isOne();
  }

  @Test
  void anUpsertTakesNullKeysAndBareDeletesAndIsNotRepeatedOnceItsFilesAreGone() throws IOException {
    table.append(List.of(Row.of(SCHEMA, 1L, "Oslo")));
    Schema events = Upserts.events(SCHEMA);
    WrittenFiles staged =
        table
            .write()
            .stagingTask(events)
            .write(
                Rows.of(
                    events,
                    List.of(
                        Row.of(events, null, "Rome", false),
                        Row.of(events, null, "Bern", false),
                        Row.of(events, 1L, null, true))),
                OPTIONS);
    PendingCommit pending =
        new PendingCommit(new Place("job", "a", 0, 1), List.of("id"), List.of(staged));
    assertThat(List.of(commit(pending), commit(pending))).containsExactly(true, false);
    assertThat(table.latest().scan().rows().toList()).containsExactly(Row.of(SCHEMA, null, "Bern"));
  }
}
