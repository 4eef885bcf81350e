package dev.tidelog.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CheckpointMetadata;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFileTest {
  private static final Protocol PROTOCOL = new Protocol(1, 7, List.of(), List.of("appendOnly"));
  private static final Metadata TABLE =
      Metadata.of(
          "id",
          Schema.parse(
              "day date, n long, at timestamp, in struct<price decimal(9,2), s string>, b binary"),
          List.of("day"),
          Map.of("owner", "me"),
          5);
  private static final String STATS =
      """
      {"numRecords":3,"minValues":{"n":-1,"at":"2024-01-31T08:00:00.000Z",\
      "in":{"price":0.50,"s":""}},"maxValues":{"n":9007199254740993},\
      "nullCount":{"n":0,"in":{"s":1},"b":3},"tightBounds":false}""";
  private static final DeletionVector VECTOR = new DeletionVector("p", "file:/dv", 1, 40, 2);

  @TempDir Path folder;
  private TableRoot root;

  @BeforeEach
  void openRoot() {
    root =
        new TableRoot(
            folder.toUri(), Environment.of(Stores.standard(Map.of()), Clock.systemUTC(), Map.of()));
  }

  private static AddFile add(int number) {
    Map<String, String> partition = new HashMap<>();
    partition.put("day", number % 2 == 0 ? "2024-01-31" : null);
    return AddFile.of("f" + number, partition, number, 7, STATS, "ab" + number)
        .withDataChange(false);
  }

  private CheckpointFile write(String name, Metadata table, Consumer<CheckpointWriter> content)
      throws IOException {
    try (OutputStream out = Files.newOutputStream(folder.resolve(name));
        CheckpointWriter writer = new CheckpointWriter(out, table, Runnable::run)) {
      content.accept(writer);
      writer.finish();
    }
    return CheckpointFile.open(root, name, Files.size(folder.resolve(name)));
  }

  private CheckpointFile write(Metadata table, List<? extends Action> actions) throws IOException {
    return write("first", table, writer -> actions.forEach(writer::write));
  }

  @Test
  void everyActionComesBackAndFilesHaveTheirOwnRowGroup() throws IOException {
    List<Action> others =
        List.of(
            PROTOCOL,
            TABLE,
            new AppTransaction("app", 4, null),
            new DomainMetadata("domain", "{}", false),
            new CheckpointMetadata(9),
            new Sidecar("side.parquet", 10, 11));
    List<Action> files =
        List.of(
            add(1),
            new AddFile("x", Map.of(), 1, 2, false, null, Map.of(), VECTOR, 3L, 4L, "liquid"),
            new RemoveFile("x", 8L, false, null, null, null, null, null),
            add(2).remove(false).withDeletionTimestamp(9));

    try (var file = write(TABLE, Stream.concat(others.stream(), files.stream()).toList())) {
      assertThat(file.tableActions()).isEqualTo(others);
      assertThat(file.fileActions(0, FileProjection.EVERYTHING)).isEmpty();
      assertThat(file.fileActions(1, FileProjection.EVERYTHING))
          .containsExactlyInAnyOrderElementsOf(files);
      assertThat(file.keys(1).stream().map(key -> key.key(root.paths())))
          .containsExactly("f1", "x\0" + VECTOR.uniqueId(), "x", "f2");
    }
  }

  @Test
  void aClassicCheckpointHasNoV2Columns() throws IOException {
    try (var file = write(TABLE, List.of(PROTOCOL, TABLE))) {
      assertThat(file.parquet().schema().names()).doesNotContain("sidecar", "checkpointMetadata");
    }
  }

  @Test
  void aProjectionDropsPartitionsStatisticsAndTombstones() throws IOException {
    try (var file = write(TABLE, List.of(add(1), add(2), add(4), add(6).remove(false)))) {
      List<Action> found =
          file.fileActions(
              0, FileProjection.FILES_WITHOUT_STATISTICS.inPartitions(in -> in.get("day") != null));

      List<AddFile> adds = found.stream().map(AddFile.class::cast).toList();
      assertThat(adds).extracting(AddFile::path).containsExactly("f2", "f4");
      assertThat(adds.get(0).stats()).isNull();
      assertThat(adds.get(0).partitionValues()).isSameAs(adds.get(1).partitionValues());
    }
  }

  @Test
  void skippingToOnePartitionGivesWhatFilteringAllAddsGives() throws IOException {
    Random random = new Random(3);
    List<AddFile> adds = new ArrayList<>();
    for (int i = 0; i < 12_000; i++) {
      Map<String, String> partition = Map.of("day", "2024-01-1" + random.nextInt(7));
      String stats = i % 50 == 0 ? null : STATS + " ".repeat(i % 3) + i;
      adds.add(AddFile.of("f" + i, partition, i, 7, stats, "c" + i).withDataChange(false));
    }

    try (var file = write(TABLE, adds)) {
      for (int day = 10; day < 18; day++) {
        Set<String> days = Set.of("2024-01-" + day, "2024-01-" + (day + 4));
        FileProjection some = FileProjection.FILES.inPartitions(in -> days.contains(in.get("day")));
        List<Action> found = file.fileActions(0, some);

        assertThat(
                found.stream()
                    .map(AddFile.class::cast)
                    .sorted(Comparator.comparingLong(AddFile::size))
                    .toList())
            .isEqualTo(
                adds.stream()
                    .filter(add -> some.partitions().test(add.partitionValues()))
                    .toList());
      }
    }
  }

  @Test
  void statisticsKeptOnlyAsStructsReadAsTheSameJson() throws IOException {
    Metadata table =
        TABLE
            .withProperty("delta.checkpoint.writeStatsAsJson", "false")
            .withProperty("delta.checkpoint.writeStatsAsStruct", "true");

    try (var file = write(table, List.of(add(2)))) {
      assertThat(file.parquet().schemaOf("add").names())
          .contains("stats_parsed", "partitionValues_parsed")
          .doesNotContain("stats");
      assertThat(file.fileActions(0, FileProjection.FILES)).containsExactly(add(2));
    }
  }

  @Test
  void aCopiedRowGroupReadsLikeItsSource() throws IOException {
    List<Action> adds = IntStream.range(0, 300).<Action>mapToObj(i -> add(i)).toList();
    try (var first = write(TABLE, Stream.concat(Stream.of(TABLE), adds.stream()).toList());
        var second =
            write(
                "second",
                TABLE,
                writer -> {
                  writer.write(PROTOCOL);
                  writer.write(add(1000));
                  assertThat(writer.canCopy(first, 0)).isFalse();
                  writer.copy(first, 1);
                  writer.write(add(1001));
                })) {
      assertThat(second.rowCount()).isEqualTo(303);
      assertThat(second.fileActions(2, FileProjection.EVERYTHING))
          .containsExactlyInAnyOrderElementsOf(adds);
      assertThat(second.fileActions(3, FileProjection.EVERYTHING)).containsExactly(add(1001));

      Metadata other = TABLE.withProperty("delta.checkpoint.writeStatsAsStruct", "true");
      assertThat(
              new CheckpointWriter(OutputStream.nullOutputStream(), other, Runnable::run)
                  .canCopy(first, 1))
          .isFalse();
    }
  }

  @Test
  void aDamagedRowGroupIsNeitherReadNorCopied() throws IOException {
    write(TABLE, List.of(add(1))).close();
    byte[] bytes = Files.readAllBytes(folder.resolve("first"));
    bytes[35] ^= 1;
    Files.write(folder.resolve("first"), bytes);

    try (var file = CheckpointFile.open(root, "first", bytes.length)) {
      assertThatThrownBy(() -> file.fileActions(0, FileProjection.FILES))
          .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_LOG)
          .hasMessageContainingAll("first", "checksum");
      assertThatThrownBy(() -> write("second", TABLE, writer -> writer.copy(file, 0)))
          .hasMessageContaining("checksum");
    }
  }
}
