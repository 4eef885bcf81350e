package dev.tidelog.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.DataFile;
import dev.tidelog.Maintenance;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWorkTest {
  private static final Schema SCHEMA = Schema.parse("id long, part long");
  private static final int FILES = 60;

  @TempDir Path dir;
  private String source;
  private String replica;

  /** Version 2 replaced the files of version 1 long ago. */
  @BeforeEach
  void writeSource() {
    source = dir.resolve("the source").toString();
    replica = dir.resolve("replica 100%").toString();
    List<Row> rows = LongStream.range(0, FILES).mapToObj(id -> Row.of(SCHEMA, id, id)).toList();
    TableOptions longAgo =
        TableOptions.defaults()
            .withClock(Clock.fixed(Instant.parse("2020-01-01T00:00:00Z"), ZoneOffset.UTC));
    try (Table table =
        Table.create(source, TableDefinition.of(SCHEMA).partitionedBy("part"), longAgo)) {
      table.append(rows);
      table.overwrite(Rows.of(SCHEMA, rows));
    }
  }

  @Test
  void aCopyVerifiesUntilADeepLookFindsAFlippedByte() throws IOException {
    assertThat(job(0, "copy", source, replica)).contains("version: 2");
    assertThat(job(0, "verify", source, replica, "--deep")).contains("ok: true", "safeVersion: 2");
    Path file;
    try (Table table = Table.open(replica);
        Stream<DataFile> files = table.latest().scan().files()) {
      assertThat(table.atVersion(1).scan().rows().toList()).hasSize(FILES);
      file = Path.of(replica, files.findFirst().orElseThrow().path());
    }
    byte[] bytes = Files.readAllBytes(file);
    bytes[10] ^= 1;
    Files.write(file, bytes);
    assertThat(job(1, "verify", source, replica, "--deep"))
        .contains("ok: false", "FILE_ALTERED", file.getFileName().toString());
  }

  @Test
  void vacuumDeletesWhatTheSingleMachinePlanNames() {
    try (Table table = Table.open(source)) {
      List<String> planned = Maintenance.of(table).planVacuum(VacuumWindow.ofTable()).deleted();
      assertThat(job(3, "vacuum", source, "--retain", "1h"))
          .contains("UNSAFE_OPERATION", "--force");
      assertThat(job(0, "vacuum", source)).contains("files: " + FILES);
      assertThat(planned)
          .hasSize(FILES)
          .allSatisfy(path -> assertThat(Path.of(source, path)).doesNotExist());
      assertThat(table.latest().scan().rows().toList()).hasSize(FILES);
    }
  }

  @Test
  void tasksThatFailAfterDoingTheirWorkAreRetriedInExecutorProcesses() throws IOException {
    Path witness = Files.createDirectory(dir.resolve("failures"));
    TaskRunner flaky = new FailingRunner(witness.toString(), 1);
    Replication replication = Replication.between(source, replica).withRunner(flaky);
    assertThat(replication.copy().version()).isEqualTo(2);
    assertThat(replication.verify(Depth.CONTENT).isOk()).isTrue();
    try (Table table = Table.open(source)) {
      assertThat(Maintenance.of(table).withRunner(flaky).vacuum().failed()).isEmpty();
      assertThat(Maintenance.of(table).planVacuum(VacuumWindow.ofTable()).deleted()).isEmpty();
    }
    assertThat(witness.toFile().list())
        .isNotEmpty()
        .doesNotContain(Long.toString(ProcessHandle.current().pid()));
  }

  @Test
  void noCommitIsPublishedBeforeItsFilesWhenATaskKeepsFailing() throws IOException {
    Replication replication = Replication.between(source, replica);
    TaskRunner broken =
        new FailingRunner(
            Files.createDirectory(dir.resolve("failures")).toString(), Integer.MAX_VALUE);
    assertThatThrownBy(replication.withRunner(broken)::copy)
        .isInstanceOf(TidelogException.class)
        .hasMessageContaining("planted failure");
    assertThat(Path.of(replica, "_delta_log", "00000000000000000001.json")).doesNotExist();
    assertThat(replication.copy().version()).isEqualTo(2);
  }

  @Test
  void wrongUsageExitsWithTwo() {
    assertThat(job(2, "retain", source, "--timeZone", "UTC")).contains("--count");
    assertThat(job(2, "retain", source, "--recursive", "--count", "1", "--granularity", "day"))
        .contains("stored policy");
    assertThat(job(2, "vacuum", source, "--retain", "soon")).contains("7d");
  }

  private static String job(int status, String... arguments) {
    return Cluster.job(Cluster.session(), status, arguments);
  }

  /**
   * Makes the first attempts at each task fail, and leaves a file named for each process in which
   * one did.
   */
  private record FailingRunner(String witness, int failures) implements TaskRunner {
    @Override
    public <R extends Serializable> List<R> run(
        List<? extends StoreTask<R>> tasks, StoreProvider stores) {
      return SparkRunner.on(Cluster.session())
          .run(
              tasks.stream().map(task -> new FailingTask<R>(task, witness, failures)).toList(),
              stores);
    }
  }

  private record FailingTask<R extends Serializable>(
      StoreTask<R> task, String witness, int failures) implements StoreTask<R> {
    @Override
    public R run(StoreProvider stores) throws IOException {
      R result = task.run(stores);
      if (TaskContext.get().attemptNumber() < failures) {
        Files.writeString(Path.of(witness, Long.toString(ProcessHandle.current().pid())), "");
        throw new IOException("planted failure");
      }
      return result;
    }
  }
}
