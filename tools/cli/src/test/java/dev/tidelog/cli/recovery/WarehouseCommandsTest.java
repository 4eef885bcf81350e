package dev.tidelog.cli.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseCommandsTest {
  @TempDir Path dir;
  private Path lake;
  private Path standby;
  private final Instant start = Instant.now().minus(Duration.ofHours(5));

  @BeforeEach
  void twoTables() {
    lake = dir.resolve("lake");
    standby = dir.resolve("standby");
    for (String table : List.of("a/orders", "stock")) {
      Cli.ok("create", lake.resolve(table), "--schema", "id long", "--now", start);
    }
  }

  @Test
  void theStatusIsTheWorstOfTheTablesAndTheReportIsWhole() throws IOException {
    Cli.Run unverified = Cli.run("verify", lake, standby, "--recursive", "--json");
    assertThat(
            List.of(
                unverified.status(), unverified.at("tables/1/table"), unverified.at("tables/1/ok")))
        .containsExactly(1, "stock", false);
    Files.writeString(lake.resolve("a/orders/_delta_log/00000000000000000001.json"), "{torn");
    Cli.Run copied = Cli.run("copy", lake, standby, "--recursive", "--json");
    assertThat(
            List.of(
                copied.status(), copied.at("tables/0/error/code"), copied.at("tables/1/version")))
        .containsExactly(3, "CORRUPT_LOG", 0L);
    Cli.Run checked = Cli.run("check", lake, "--recursive");
    assertThat(checked.status()).isEqualTo(1);
    assertThat(checked.out())
        .containsSubsequence(
            "a/orders", "NOT OK", "stock", "COMMIT_DAMAGED", "2 tables, 1 not OK.");
    assertThat(Cli.run("adopt", lake, "--recursive", "--json").at("tables/1/committed"))
        .isEqualTo(false);
    assertThat(Cli.run("maintain", lake, "--recursive", "--json").at("tables/1/ok"))
        .isEqualTo(true);
  }

  @Test
  void aFailOverFromStatusToPromotion() {
    Cli.ok(
        "copy",
        lake,
        standby,
        "--recursive",
        "--append-only",
        "--prune-after",
        "30d",
        "--now",
        start.plusSeconds(60));
    Cli.Run one = Cli.json("status", standby.resolve("stock"), "--now", start.plusSeconds(90));
    assertThat(List.of(one.at("role"), one.at("rpoMillis"), one.at("appendOnly")))
        .containsExactly("replica", 30_000L, true);
    Cli.Run late =
        Cli.run(
            "status",
            standby,
            "--recursive",
            "--max-rpo",
            "1h",
            "--format",
            "prometheus",
            "--html",
            dir.resolve("page.html"));
    assertThat(late.status()).isEqualTo(1);
    assertThat(late.lines()).contains("tidelog_ok{table=\"a/orders\"} 0");
    assertThat(dir.resolve("page.html"))
        .content()
        .contains("tidelog copy")
        .doesNotContain("Replication.");

    assertThat(
            Cli.refused(
                "TIME_AFTER_LATEST",
                "copy",
                standby,
                dir.resolve("then"),
                "--recursive",
                "--at",
                "1h ago"))
        .contains("last known to be current");
    assertThat(
            Cli.json(
                    "copy",
                    standby,
                    dir.resolve("then"),
                    "--recursive",
                    "--at",
                    start.plusSeconds(30))
                .list("tables"))
        .hasSize(2);
    assertThat(Cli.json("promote", standby, "--recursive", "--dry-run").at("tables/0/promotedFrom"))
        .isNotNull();
    Cli.ok("promote", standby, "--recursive");
    assertThat(Cli.json("status", standby, "--recursive").at("tables/0/role")).isEqualTo("primary");
  }

  @Test
  void optionsThatContradictEachOtherAreWrongUsage() {
    assertThat(Cli.run("copy", lake, standby, "--at", "1h ago", "--follow").status()).isEqualTo(2);
    assertThat(
            Cli.run("verify", lake, standby, "--recursive", "--html", dir.resolve("page.html"))
                .status())
        .isEqualTo(2);
    assertThat(Cli.run("copy", lake, standby, "--recursive", "--source-conf", "novalue").status())
        .isEqualTo(2);
    assertThat(standby).doesNotExist();
  }
}
