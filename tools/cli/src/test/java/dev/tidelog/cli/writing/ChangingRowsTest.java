package dev.tidelog.cli.writing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangingRowsTest {
  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void create() {
    table = folder.resolve("a table");
    Cli.ok("create", table, "--schema", "id long not null, seq long, at timestamp");
  }

  private Path file(String content) throws IOException {
    return Files.writeString(folder.resolve("in.csv"), content);
  }

  private static List<Object> counts(Cli.Run run) {
    return Stream.of("outcome", "rowsInserted", "rowsUpdated", "rowsDeleted").map(run::at).toList();
  }

  @Test
  void anUpsertIsPreviewedAndThenWrittenOnce() throws IOException {
    Cli.ok("append", table, file("id,seq\n1,1\n2,1\n"));
    Path events = file("id,seq,op,noise\n1,2,u,x\n2,2,d,x\n3,1,u,x\n3,2,u,x\n");
    Function<String, Cli.Run> upsert =
        flag ->
            Cli.json(
                "upsert",
                table,
                events,
                "--key",
                "id",
                "--latest-by",
                "seq",
                "--delete-when",
                "op = 'd'",
                "--ignore-extra-columns",
                "--app-id",
                "cdc",
                "--app-version",
                1,
                flag);
    assertThat(counts(upsert.apply("--dry-run"))).containsExactly("preview", 1L, 1L, 1L);
    assertThat(counts(upsert.apply("--verbose"))).containsExactly("committed", 1L, 1L, 1L);
    assertThat(counts(upsert.apply("--verbose"))).containsExactly("already-written", 0L, 0L, 0L);
    assertThat(Cli.refused("INVALID_INPUT", "upsert", table, events, "--key", "id"))
        .contains("'op'");
    assertThat(
            Cli.refused("INVALID_INPUT", "upsert", table, events, "--key", "id", "--merge-schema"))
        .contains("id = '3'", "--latest-by");
  }

  @Test
  void aStatementReadsFilesAndTakesTimesInTheZone() throws IOException {
    String merge =
        "MERGE INTO delta.`"
            + table
            + "` t USING csv.`"
            + file("id,day\n1,2024-01-31\n")
            + "` s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, at) VALUES (id, day)";
    assertThat(Cli.ok("sql", merge, "--dry-run").out()).startsWith("Dry run: 1 row inserted.");
    assertThat(counts(Cli.json("sql", merge, "--zone", "+01:00")))
        .containsExactly("committed", 1L, 0L, 0L);
    assertThat(Cli.ok("read", table, "--format", "jsonl").out()).contains("2024-01-30T23:00:00");
    assertThat(Cli.refused("INVALID_INPUT", "sql", "DELETE FROM sales")).contains("delta.`PATH`");
  }

  @Test
  void aDeleteEventNeedNotFillTheColumnsThatAreNotNull() throws IOException {
    Cli.ok("append", table, file("id,seq\n1,1\n"));
    assertThat(
            counts(
                Cli.json(
                    "upsert",
                    table,
                    file("id,seq,op\n,1,d\n"),
                    "--key",
                    "seq",
                    "--delete-when",
                    "op = 'd'")))
        .containsExactly("committed", 0L, 0L, 1L);
  }
}
