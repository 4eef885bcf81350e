package dev.tidelog.cli.retention;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionCommandsTest {
  private static final String NOW = "2025-03-20T01:00Z";

  @TempDir Path table;

  @BeforeEach
  void writeLog() throws IOException {
    Files.writeString(
        Files.createDirectory(table.resolve("_delta_log")).resolve("0".repeat(20) + ".json"),
        """
        {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
        {"metaData":{"id":"t","format":{"provider":"parquet"},"partitionColumns":["p"],"configuration":{},\
        "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[\
        {\\"name\\":\\"p\\",\\"type\\":\\"string\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
        {"add":{"path":"a%20b","partitionValues":{"p":"2025-03-01"},"size":5,"modificationTime":1,"dataChange":true}}
        {"add":{"path":"odd","partitionValues":{"p":"backfill"},"size":5,"modificationTime":1,"dataChange":true}}
        """);
  }

  private String alter(String rest) {
    return "ALTER TABLE delta.`" + table + "` " + rest;
  }

  @Test
  void aStoredPolicyIsPreviewedRunAndRemoved() {
    assertThat(Cli.ok("sql", alter("SET POLICY (RETENTION=7D)")).out())
        .contains("Version 1", "RETENTION=7D ON COLUMN p");
    assertThat(Cli.ok("retain", table, "--now", NOW, "--dry-run").out())
        .contains("Would drop 1 partition", "p=2025-03-01", "odd: its label 'backfill'");

    Cli.Run run = Cli.json("retain", table, "--now", NOW);
    assertThat(run.at("column")).isEqualTo("p");
    assertThat(run.list("dropped")).containsExactly("a b");
    assertThat(run.at("skipped/0/path")).isEqualTo("odd");
    assertThat(run.at("version")).hasToString("2");
    assertThat(run.at("rows")).isNull();

    Cli.ok("sql", alter("UNSET POLICY (RETENTION)"));
    assertThat(Cli.refused("INVALID_POLICY", "retain", table)).contains("no retention policy");
  }

  @Test
  void aPolicyGivenByFlagsNeedsNoOptionForItsZone() {
    Cli.Run run =
        Cli.json(
            "retain",
            table,
            "--now",
            NOW,
            "--count",
            1,
            "--granularity",
            "Day",
            "--time-zone",
            "-08:00");
    assertThat(run.at("boundaryMillis"))
        .isEqualTo(Instant.parse("2025-03-18T08:00:00Z").toEpochMilli());
  }

  @Test
  void theBoundaryIsPrintedInThePolicysZoneWhateverTheZoneOfTheCommand() {
    Cli.ok(
        "sql",
        alter("SET POLICY (RETENTION=7D AT TIME ZONE 'Asia/Tokyo')"),
        "--conf",
        "tidelog.retention.timeZone.enabled=true");

    for (String command : List.of("retain", "maintain")) {
      assertThat(Cli.ok(command, table, "--now", NOW, "--zone", "Europe/Oslo", "--dry-run").out())
          .contains("2025-03-13T00:00:00+09:00", "its label 'backfill'")
          .containsIgnoringCase("column p");
    }
  }

  @Test
  void maintainFailsOnAPolicyThatHasComeToFitNoLabel() {
    Cli.ok("sql", alter("SET POLICY (RETENTION=7D)"));
    Cli.ok("retain", table, "--now", NOW);

    Cli.Run run = Cli.run("maintain", table, "--now", NOW);

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err()).contains("fits none", "'backfill'");
  }

  @Test
  void halfAPolicyIsWrongUsage() {
    assertThat(Cli.run("retain", table, "--time-zone", "Asia/Tokyo").status()).isEqualTo(2);
  }

  @Test
  void aCatalogNameIsRefused() {
    assertThat(Cli.refused("INVALID_INPUT", "sql", "ALTER TABLE db.t UNSET POLICY (RETENTION)"))
        .contains("delta.`PATH`");
  }
}
