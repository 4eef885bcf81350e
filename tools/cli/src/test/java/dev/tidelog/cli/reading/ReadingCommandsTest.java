package dev.tidelog.cli.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import dev.tidelog.cli.Main;
import dev.tidelog.cli.frame.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingCommandsTest {
  private static final String SCHEMA =
      "s string, d decimal(5,2), f float, b binary, t timestamp, n timestamp_ntz, a array<int>, m map<int,string>, r struct<x: date>";
  private static final String ROWS =
      """
      {"s":" a,\\"b\\"\\n😀","d":"12.50","f":"NaN","b":"AQI=","t":"2024-01-31T08:00:00.000001Z","n":"0001-01-01T00:00:00.000000","a":[1,null],"m":[[1,"x"]],"r":{"x":"2024-01-31"}}
      {"s":"","d":null,"f":0.1,"b":null,"t":null,"n":null,"a":null,"m":null,"r":null}
      """;

  @TempDir Path folder;

  private Path threeDays() {
    Path table = folder.resolve("t");
    for (int day = 1; day <= 3; day++) {
      byte[] csv = ("id,city\n" + day + ",City " + day + "\n").getBytes(UTF_8);
      assertThat(
              Cli.piped(
                      csv,
                      "append",
                      table,
                      "-",
                      "--partition-by",
                      "city",
                      "--now",
                      "2025-06-0" + day)
                  .status())
          .isZero();
    }
    return table;
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "parquet"})
  void whatIsSavedLoadsBackUnchanged(String format) {
    Path saved = folder.resolve("rows." + format);
    Cli.piped(ROWS.getBytes(UTF_8), "append", folder.resolve("a"), "-", "--schema", SCHEMA);
    assertThat(Cli.json("read", folder.resolve("a"), "--output", saved).at("rows")).isEqualTo(2L);
    Cli.json("append", folder.resolve("b"), saved, "--schema", SCHEMA);
    assertThat(Cli.ok("read", folder.resolve("b"), "--format", "jsonl").out()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "jsonl"})
  void aTerminalGetsNoControlCharacters(String format) {
    Path table = folder.resolve("t");
    Cli.piped("{\"k\\u009b\": \"\\u001b[2J\\u009b\\u202e\"}".getBytes(UTF_8), "append", table, "-");
    Cli.Run run =
        Cli.capture(
            new byte[0],
            Set.of(Terminal.Screen.OUT),
            terminal -> Main.run(List.of("read", table.toString(), "--format", format), terminal));
    assertThat(run.out()).containsIgnoringCase("\\u001b[2J\\u009b\\u202e").doesNotContain("\u009b");
  }

  @Test
  void readTakesATimeColumnsAndACondition() {
    Path table = threeDays();
    assertThat(
            Cli.ok(
                    "read",
                    table,
                    "--at",
                    "2025-06-02 12:00",
                    "--columns",
                    "city,id",
                    "--where",
                    "id > 1")
                .out())
        .isEqualTo("city    id\nCity 2   2\n");
    assertThat(Cli.json("read", table, "--limit", 2).list("rows")).hasSize(2);
    Cli.refused("TIME_AFTER_LATEST", "read", table, "--at", "2025-07-01");
    assertThat(Cli.json("read", table, "--at", "2025-07-01", "--or-latest").at("version"))
        .isEqualTo(2L);
    assertThat(Cli.run("read", table, "--at", "2025-06-02", "--version", 1).status()).isEqualTo(2);
  }

  @Test
  void historyResolveAndChangesAgreeOnTimes() {
    Path table = threeDays();
    Cli.Run history =
        Cli.json("history", table, "--since", "2025-06-02", "--until", "2025-06-02 23:00");
    assertThat(history.list("commits")).hasSize(1);
    assertThat(
            Cli.json("resolve", table, "--at", "2025-06-01 01:00", "--after").at("timestampMillis"))
        .isEqualTo(history.at("commits/0/timestampMillis"));
    assertThat(
            Cli.ok("changes", table, "--since", "2025-06-02", "--to", 1, "--format", "csv").lines())
        .containsExactly(
            "id,city,_change_type,_commit_version,_commit_timestamp",
            "2,City 2,insert,1,2025-06-02T00:00:00.000000Z");
  }

  @Test
  void filesAreListedByTheirDecodedPaths() {
    Path table = threeDays();
    Cli.Run files = Cli.json("files", table, "--where", "city = 'City 2'");
    assertThat(files.list("files")).hasSize(1);
    assertThat(table.resolve((String) files.at("files/0/path")))
        .hasSize((Long) files.at("files/0/size"));
    assertThat(Cli.json("describe", table, "--version", 1).at("numFiles")).isEqualTo(2L);
  }

  @Test
  void aFailedReadLeavesTheOutputFileAsItWas() throws IOException {
    Path table = threeDays();
    Path output = Files.writeString(folder.resolve("out.csv"), "old");
    Files.delete(table.resolve((String) Cli.json("files", table).at("files/2/path")));
    Cli.refused("VERSION_UNAVAILABLE", "read", table, "--output", output);
    assertThat(output).hasContent("old");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t", "out.csv");
  }
}
