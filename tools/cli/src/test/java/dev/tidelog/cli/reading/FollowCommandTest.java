package dev.tidelog.cli.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import dev.tidelog.cli.Main;
import dev.tidelog.cli.frame.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowCommandTest {
  @TempDir Path folder;
  private Path table;
  private Path cursor;

  @BeforeEach
  void create() {
    table = folder.resolve("t");
    cursor = folder.resolve("cursor");
    append("id\n1\n");
  }

  private void append(String csv) {
    assertThat(Cli.piped(csv.getBytes(UTF_8), "append", table, "-", "--merge-schema").status())
        .isZero();
  }

  @Test
  void csvGetsAHeaderAtTheStartAndWhenTheColumnsChange() {
    Cli.ok("follow", table, "--cursor", cursor, "--once");
    IntStream.range(2, 70).forEach(id -> append("id\n" + id + "\n"));
    append("id,city\n70,Oslo\n");
    Cli.Run run = Cli.ok("follow", table, "--cursor", cursor, "--once", "--format", "csv");
    assertThat(run.lines())
        .hasSize(71)
        .filteredOn(line -> line.startsWith("id"))
        .containsExactly(
            "id,_change_type,_commit_version,_commit_timestamp",
            "id,city,_change_type,_commit_version,_commit_timestamp");
    assertThat(run.err()).contains("Version 69 has the columns id long, city string");
    assertThat(Cli.ok("follow", table, "--cursor", cursor, "--once", "--format", "csv").out())
        .isEmpty();
  }

  @Test
  void aCursorIsNotMovedPastRowsThatNobodyRead() {
    OutputStream closed =
        new OutputStream() {
          @Override
          public void write(int octet) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    Main.run(
        List.of("follow", table.toString(), "--cursor", cursor.toString()),
        new Terminal(
            InputStream.nullInputStream(), closed, System.err, Set.of(), Clock.systemUTC()));
    assertThat(cursor).doesNotExist();
  }

  @Test
  void whatPrecedesADamagedCommitIsDelivered() throws IOException {
    Cli.ok("follow", table, "--cursor", cursor, "--once");
    IntStream.range(2, 5).forEach(id -> append("id\n" + id + "\n"));
    Cli.ok("checkpoint", table);
    Files.delete(table.resolve("_delta_log/00000000000000000002.json"));
    Cli.Run run = Cli.run("follow", table, "--cursor", cursor, "--once", "--format", "jsonl");
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.lines()).singleElement().asString().startsWith("{\"id\":2,");
    assertThat(cursor).content().startsWith("1:1:");
  }

  @Test
  void aHoldShowsInDescribeUntilItIsReleased() {
    Cli.Run run =
        Cli.json(
            "follow", table, "--cursor", cursor, "--once", "--hold", "billing", "--hold-for", "1h");
    assertThat(run.list("rows")).hasSize(1);
    assertThat(cursor).hasContent((String) run.at("cursor"));
    assertThat(Cli.json("describe", table).at("holds/0/name")).isEqualTo("billing");
    assertThat(Cli.ok("describe", table, "--now", "2999-01-01").out())
        .containsPattern("billing .*expired");
    Cli.ok("release", table, "billing");
    assertThat(Cli.json("describe", table).list("holds")).isEmpty();
  }

  @Test
  void aFileThatIsNoCursorIsLeftAlone() throws IOException {
    Files.writeString(cursor, "my notes");
    assertThat(Cli.refused("INVALID_INPUT", "follow", table, "--cursor", cursor, "--once"))
        .contains(cursor.toString());
    assertThat(cursor).hasContent("my notes");
    Cli.refused("INVALID_INPUT", "follow", table, "--cursor", folder.resolve("no/such"), "--once");
  }
}
