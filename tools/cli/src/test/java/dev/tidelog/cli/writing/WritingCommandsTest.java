package dev.tidelog.cli.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritingCommandsTest {
  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void nameTheTable() {
    table = folder.resolve("tæble with spaces");
  }

  private Path file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  private List<String> rows() {
    return Cli.ok("read", table, "--format", "csv").lines().stream().skip(1).sorted().toList();
  }

  private void loadThreeCities() throws IOException {
    Cli.json(
        "append",
        table,
        file("a.csv", "id,city\n1,Oslo\n2,Bergen\n3,Oslo\n"),
        "--partition-by",
        "city");
  }

  @Test
  void appendCreatesTheTableAndItsRowsInOneCommit() throws IOException {
    Cli.Run run =
        Cli.json("append", table, file("a.csv", "id,Unit Price\n1,2.5\n"), "--now", "2025-06-01");
    assertThat(List.of(run.at("version"), run.at("rows"), run.at("timestampMillis")))
        .containsExactly(0L, 1L, 1748736000000L);
    assertThat(Cli.ok("read", table, "--format", "jsonl").out())
        .isEqualTo("{\"id\":1,\"Unit Price\":2.5}\n");
  }

  @Test
  void aBadValueLeavesNoTableBehind() throws IOException {
    Path bad = file("bad.csv", "id\n1\nseven\n");
    assertThat(Cli.refused("INVALID_INPUT", "append", table, bad, "--schema", "id long"))
        .contains("bad.csv, line 3, column 'id': 'seven'");
    Cli.refused("NOT_A_TABLE", "describe", table);
  }

  @Test
  void appendersThatRaceToCreateTheTableAllLand() {
    List<Integer> statuses =
        IntStream.range(0, 4)
            .mapToObj(
                n ->
                    CompletableFuture.supplyAsync(
                        () ->
                            Cli.piped(("id\n" + n + "\n").getBytes(UTF_8), "append", table, "-")
                                .status(),
                        task -> new Thread(task).start()))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    assertThat(statuses).containsOnly(0);
    assertThat(rows()).containsExactly("0", "1", "2", "3");
  }

  @Test
  void theSameCreatingOptionsMayBeRepeatedButNotChanged() throws IOException {
    Path events = file("e.csv", "id,at\n1,2025-06-01 08:00\n");
    Cli.json("append", table, events, "--partition-by", "day(at)");
    assertThat(Cli.json("append", table, events, "--partition-by", "day(at)").err()).isEmpty();
    assertThat(Cli.refused("INVALID_INPUT", "append", table, events, "--partition-by", "id"))
        .contains("at_day");
    assertThat(rows()).hasSize(2).allMatch(row -> row.endsWith(",2025-06-01"));
  }

  @Test
  void aColumnThatTheFileLacksIsNullWithAWarning() throws IOException {
    loadThreeCities();
    assertThat(Cli.json("append", table, file("b.csv", "id\n4\n")).err())
        .contains("b.csv", "'city'");
    assertThat(rows()).contains("4,");
  }

  @Test
  void anApplicationsVersionIsWrittenOnce() throws IOException {
    Path batch = file("a.csv", "id\n1\n");
    Cli.json("append", table, batch, "--app-id", "job", "--app-version", 7);
    Cli.Run again = Cli.json("append", table, batch, "--app-id", "job", "--app-version", 7);
    assertThat(List.of(again.at("outcome"), again.at("version"), again.at("rows")))
        .containsExactly("already-written", 0L, 0L);
  }

  @Test
  void aDryRunReportsThePlanAndChangesNothing() throws IOException {
    loadThreeCities();
    Cli.Run preview =
        Cli.json("delete", table, "--where", "city = 'Oslo'", "--dry-run", "--now", "2999-01-01");
    assertThat(rows()).hasSize(3);
    Cli.Run real = Cli.json("delete", table, "--where", "city = 'Oslo'");
    assertThat(real.at("rows")).isEqualTo(preview.at("rows")).isEqualTo(2L);
    assertThat(real.at("removed")).isEqualTo(preview.at("removed"));
    assertThat(rows()).containsExactly("2,Bergen");
  }

  @Test
  void overwriteRestoreAndCompactFollowOneAnother() throws IOException {
    loadThreeCities();
    Cli.json("overwrite", table, file("b.csv", "id,city\n9,Oslo\n"), "--where", "city = 'Oslo'");
    assertThat(rows()).containsExactly("2,Bergen", "9,Oslo");
    Cli.json("overwrite", table, file("c.csv", "name\nx\n"), "--replace-schema");
    assertThat(rows()).containsExactly("x");
    Cli.json("restore", table, "--version", 0);
    Cli.json("append", table, file("d.csv", "id,city,note\n4,Oslo,new\n"), "--merge-schema");
    assertThat(Cli.json("compact", table).at("filesRemoved")).isEqualTo(2L);
    assertThat(rows()).containsExactly("1,Oslo,", "2,Bergen,", "3,Oslo,", "4,Oslo,new");
  }

  @Test
  void partitionsAreOverwrittenAndThenSortedOnce() throws IOException {
    loadThreeCities();
    Path oslo = file("b.csv", "id,city\n9,Oslo\n8,Oslo\n");
    assertThat(Cli.json("overwrite", table, oslo, "--partitions").at("rowsRemoved")).isEqualTo(2L);
    assertThat(rows()).containsExactly("2,Bergen", "8,Oslo", "9,Oslo");
    assertThat(
            Stream.of(1, 1)
                .map(
                    version ->
                        Cli.json(
                                "compact",
                                table,
                                "--cluster-by",
                                "id",
                                "--app-id",
                                "nightly",
                                "--app-version",
                                version)
                            .at("outcome")))
        .containsExactly("committed", "already-written");
    assertThat(Cli.ok("read", table, "--where", "city = 'Oslo'", "--format", "csv").lines())
        .containsExactly("id,city", "8,Oslo", "9,Oslo");
  }

  @Test
  void erasingNeedsForceAndItsDryRunNamesTheVersions() throws IOException {
    loadThreeCities();
    assertThat(Cli.refused("UNSAFE_OPERATION", "erase", table, "--where", "id = 1"))
        .contains("--force");
    assertThat(Cli.ok("erase", table, "--where", "id = 1", "--dry-run").out())
        .contains("Versions 0 to 1 would be given up", "--prune-after", "append-only")
        .doesNotContain("Replication.");
    assertThat(rows()).hasSize(3);
    Cli.Run erased = Cli.json("erase", table, "--where", "id = 1", "--force");
    assertThat(List.of(erased.at("rowsDeleted"), erased.at("earliestVersion")))
        .containsExactly(1L, 2L);
    assertThat(rows()).containsExactly("2,Bergen", "3,Oslo");
  }

  @Test
  void propertiesAreSetAndUnset() {
    Cli.json("create", table, "--schema", "id long", "--property", "owner=a=b");
    Cli.json("set", table, "team=blue");
    assertThat(Cli.json("describe", table).at("properties/owner")).isEqualTo("a=b");
    Cli.json("unset", table, "owner");
    Cli.Run described = Cli.json("describe", table);
    assertThat(described.at("properties/owner")).isNull();
    assertThat(described.at("properties/team")).isEqualTo("blue");
    assertThat(Cli.json("checkpoint", table).at("version")).isEqualTo(2L);
  }

  @Test
  void noWriteTakesAFarFutureClockUnforced() throws IOException {
    Cli.refused(
        "UNSAFE_OPERATION", "append", table, file("a.csv", "id\n1\n"), "--now", "2999-01-01");
    Cli.refused("UNSAFE_OPERATION", "create", table, "--schema", "id long", "--now", "2999-01-01");
    assertThat(table).doesNotExist();
  }

  @Test
  void aParquetColumnOfAnotherTypeIsConvertedOrRefused() throws IOException {
    Path source = folder.resolve("source");
    Path parquet = folder.resolve("rows.parquet");
    Cli.json("append", source, file("a.csv", "ID,amount\n1,2.5\n300,3\n"));
    Cli.json("read", source, "--output", parquet);
    assertThat(
            Cli.refused(
                "INVALID_INPUT", "append", table, parquet, "--schema", "id byte, amount double"))
        .contains("row 2", "'300'");
    Cli.json("append", table, parquet, "--schema", "id int, amount decimal(4,2)");
    assertThat(rows()).containsExactly("1,2.50", "300,3.00");
  }

  @Test
  void aFileFromAPartitionFolderWarnsOfTheValueThatItLacks() throws IOException {
    loadThreeCities();
    Path file = table.resolve((String) Cli.json("files", table).at("files/0/path"));
    assertThat(Cli.ok("append", folder.resolve("other"), file).err())
        .contains("folder name 'city=", "is not loaded");
  }
}
