package dev.tidelog.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A log names a file beside its table. Nothing that deletes or writes may touch that file. */
class HostileLogTest {
  private static final Schema SCHEMA = Schema.parse("id long");
  private static final String CONTENT = "precious";

  @TempDir Path folder;
  private Path table;
  private Path replica;
  private Path outside;

  static List<String> spellings() {
    return List.of(
        "../outside/file.parquet",
        "%2E%2E/outside/file.parquet",
        "%2e%2e%2foutside%2ffile.parquet",
        "a/../../outside/file.parquet",
        "FOLDER/outside/file.parquet",
        "file:FOLDER/outside/file.parquet",
        "file://FOLDER/table/../outside/file.parquet",
        "link/file.parquet",
        "link/new.parquet",
        "../outside/new.parquet");
  }

  @BeforeEach
  void layOut() throws IOException {
    table = folder.resolve("table");
    replica = folder.resolve("replica");
    outside = Files.createDirectories(folder.resolve("outside"));
    Files.setLastModifiedTime(
        Files.writeString(outside.resolve("file.parquet"), CONTENT), FileTime.fromMillis(0));
    try (Table created = Table.create(table.toString(), SCHEMA)) {
      created.append(Set.of(Row.of(SCHEMA, 1L)));
    }
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void vacuumLeavesItAloneOnceItIsRemoved(String path) throws IOException {
    Files.createSymbolicLink(table.resolve("link"), outside);
    Path orphan = Files.writeString(table.resolve("orphan.parquet"), "garbage");
    commit(2, "add", path);
    commit(3, "remove", path);
    TableOptions nextYear =
        TableOptions.defaults().withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(365)));

    requireUntouched(
        () -> {
          try (Table hostile = Table.open(table.toString(), nextYear)) {
            Maintenance.of(hostile).vacuum();
          }
        });

    assertThat(orphan).as("what a vacuum that ran deletes").doesNotExist();
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void copyAndPruneWriteAndDeleteOnlyInsideTheReplica(String path) throws IOException {
    Replication replication =
        Replication.between(table.toString(), replica.toString())
            .withPrune()
            .withDamagedFilesSkipped();
    replication.copy();
    Files.createSymbolicLink(replica.resolve("link"), outside);
    plantBait(table);
    commit(2, "add", path);
    requireUntouched(replication::copy);

    commit(3, "remove", path);
    Files.delete(table.resolve("link/file.parquet"));
    requireUntouched(replication::copy);
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void repairWritesOnlyInsideTheTable(String path) throws IOException {
    plantBait(table);
    commit(2, "add", path);
    Replication.between(table.toString(), replica.toString()).withDamagedFilesSkipped().copy();
    Files.move(table.resolve("link"), table.resolve("_bait"));
    Files.createSymbolicLink(table.resolve("link"), outside);

    requireUntouched(
        () -> Recovery.at(table.toString()).repairFrom(replica.toString(), Depth.CONTENT));
  }

  /** Puts files of the size that the log claims where the other table has a link. */
  private static void plantBait(Path root) throws IOException {
    Files.createDirectory(root.resolve("link"));
    Files.writeString(root.resolve("link/file.parquet"), "bad");
    Files.writeString(root.resolve("link/new.parquet"), "bad");
  }

  private void commit(long version, String action, String path) throws IOException {
    String lines =
        """
        {"commitInfo":{"inCommitTimestamp":%d}}
        {"%s":{"path":"%s","partitionValues":{},"size":3,"modificationTime":0,"deletionTimestamp":0,"dataChange":true}}
        """
            .formatted(
                System.currentTimeMillis() + 1000 * version,
                action,
                path.replace("FOLDER", folder.toString()));
    Files.writeString(table.resolve("_delta_log/%020d.json".formatted(version)), lines);
  }

  /** The operation may be refused or carried out. */
  private void requireUntouched(Runnable operation) throws IOException {
    try {
      operation.run();
    } catch (TidelogException refusal) {
      assertThat(refusal.getMessage()).contains(".parquet");
    }
    try (Stream<Path> all = Files.walk(folder)) {
      assertThat(all.filter(file -> !file.startsWith(table) && !file.startsWith(replica)))
          .containsExactlyInAnyOrder(folder, outside, outside.resolve("file.parquet"));
    }
    assertThat(outside.resolve("file.parquet")).hasContent(CONTENT);
    assertThat(
            Files.getLastModifiedTime(outside.resolve("file.parquet"), LinkOption.NOFOLLOW_LINKS)
                .toMillis())
        .isZero();
  }
}
