package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteTasksTest {
  private static final TableOptions OPTIONS = TableOptions.defaults();
  private static final String COLUMNS = "id long, the_part string";

  @TempDir Path root;
  @TempDir Path other;
  private Table table;

  record Item(long id, String thePart) {}

  @BeforeEach
  void create() {
    table = Table.create(root.toString(), define(COLUMNS).partitionedBy("the_part"));
  }

  @AfterEach
  void close() {
    table.close();
  }

  private static WrittenFiles write(WriteTask task, Object... values) {
    return WrittenFiles.fromBytes(
        WriteTask.fromBytes(task.toBytes()).write(rows(COLUMNS, values), OPTIONS).toBytes());
  }

  private List<String> contents() {
    return lines(table.latest().scan().rows());
  }

  private List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }

  @Test
  void tasksWriteWithoutTheLogAndOnePlaceCommitsOnce() throws IOException {
    WriteTask task = table.write().task();
    // Closing waits for the checksum file, whose writer would make the log's folder again.
    table.close();
    Files.move(root.resolve("_delta_log"), other.resolve("log"));
    List<WrittenFiles> files =
        List.of(
            write(task, 1L, "x %/y", 2L, null),
            write(task),
            task.write(Records.rows(List.of(new Item(3, "z"))), OPTIONS));
    write(task, 4L, "a run that was lost");
    Files.move(other.resolve("log"), root.resolve("_delta_log"));
    table = Table.open(root.toString());
    table.append(rows(COLUMNS, 5L, "z"));

    assertThat(table.write().dryRun().commit(files).outcome()).isEqualTo(Outcome.PREVIEW);
    assertThat(contents()).containsExactly("5,z");
    assertThat(table.write().application("job", 1).commit(files).rowsAdded()).isEqualTo(3);
    assertThat(table.write().application("job", 1).commit(files).outcome())
        .isEqualTo(Outcome.ALREADY_WRITTEN);
    assertThat(table.write().commit(List.of()).outcome()).isEqualTo(Outcome.NOTHING_TO_DO);
    assertThat(contents()).containsExactlyInAnyOrder("1,x %/y", "2,null", "3,z", "5,z");
  }

  @Test
  void filesCommitOnlyUnderRulesForWhichTheyWereChecked() throws IOException {
    WriteTask task = table.write().task();
    table.write().alter().addColumn(Field.of("note", PrimitiveType.STRING)).commit();
    table.write().commit(List.of(write(task, 1L, "a")));
    table.write().alter().addConstraint("positive", "id > 0").commit();

    WrittenFiles unchecked = write(task, -1L, "a");
    assertFails(ErrorCode.CONFLICT, () -> table.write().commit(List.of(unchecked)));
    assertFails(ErrorCode.INVALID_INPUT, () -> write(table.write().task(), 2L, "b", -2L, "b"));
    assertThat(contents()).containsExactly("1,a,null");
    assertThat(lines(unchecked.batches(OPTIONS).rows())).containsExactly("-1,a");
    assertThat(dataFiles()).hasSize(2);
  }

  @Test
  void filesThatAreMissingRepeatedOrAnotherTablesAreRefused() throws IOException {
    WrittenFiles files = write(table.write().task(), 1L, "a");
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().commit(List.of(files, files)));
    try (Table unrelated =
        Table.create(other.toString(), define(COLUMNS).partitionedBy("the_part"))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> unrelated.write().commit(List.of(files)));
    }
    assertFails(ErrorCode.UNSAFE_OPERATION, () -> files.deleteStaged(OPTIONS));
    Files.delete(dataFiles().get(0));
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().commit(List.of(files)));
    assertThat(table.latest().version()).isZero();
  }

  @Test
  void stagedEventsKeepTheirOrderForAnUpsert() throws IOException {
    WrittenFiles staged =
        write(
            table.write().stagingTask(Schema.parse(COLUMNS)),
            1L,
            "z",
            null,
            "z",
            1L,
            "a",
            null,
            "b");
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().commit(List.of(staged)));
    table.write().upsert(staged.batches(OPTIONS).rows()).lastWins().key("id").run();
    staged.deleteStaged(OPTIONS);
    assertThat(contents()).containsExactlyInAnyOrder("1,a", "null,b");
    assertThat(dataFiles()).hasSize(2);
  }
}
