package dev.tidelog.cli.housekeeping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.cli.Cli;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HousekeepingCommandsTest {
  private static final Instant START = Instant.parse("2025-06-01T12:00:00Z");
  private static final Instant LATER = START.plus(Duration.ofDays(60));
  private static final Schema SCHEMA = Schema.parse("id long");

  @TempDir Path dir;

  @Test
  void maintainGoesOnPastATableThatFailsAndShowsItInTheStatus() {
    Path table = tableOf(12);
    Cli.Run preview = Cli.json("maintain", table, "--now", LATER, "--dry-run");
    assertThat(preview.at("tables/0/compactedFiles")).hasToString("12");
    assertThat(Cli.json("describe", table).at("version")).hasToString("12");

    Cli.Run run = Cli.run("maintain", dir.resolve("missing"), table, "--now", LATER, "--json");
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.at("tables/0/error/code")).isEqualTo("NOT_A_TABLE");
    assertThat(run.at("tables/1/compactedFiles")).hasToString("12");

    Instant muchLater = LATER.plus(Duration.ofDays(60));
    Cli.Run next = Cli.json("maintain", table, "--now", muchLater);
    assertThat(next.list("tables/0/vacuum/deleted")).hasSize(12);
    assertThat(next.at("tables/0/cleanup/earliestVersion")).hasToString("13");
    assertThat(Cli.ok("maintain", table, "--now", muchLater).out())
        .contains("compacted 0 files, vacuumed nothing, cleaned up nothing; at version 14.");
  }

  @Test
  void aPinIsReadByNameUntilItIsReleased() {
    Path table = tableOf(2);
    assertThat(Cli.json("pin", table, "audit", "--version", 1).at("pinnedVersion"))
        .hasToString("1");
    assertThat(Cli.json("describe", table, "--pin", "audit").at("numFiles")).hasToString("1");
    Cli.ok("unpin", table, "audit");
    assertThat(Cli.refused("INVALID_INPUT", "describe", table, "--pin", "audit")).contains("audit");
  }

  @Test
  void freshnessExitsWithOnePastTheGreatestAge() {
    Path table = tableOf(1);
    assertThat(Cli.ok("freshness", table, "--max-age", "60d", "--now", LATER).out())
        .startsWith("Fresh");
    Cli.Run stale = Cli.run("freshness", table, "--max-age", "59d", "--now", LATER);
    assertThat(stale.status()).isEqualTo(1);
    assertThat(stale.out()).startsWith("Stale").contains("version 1");
  }

  @Test
  void deletingByAShortWindowOrAFutureClockNeedsForce() {
    Path table = tableOf(1);
    assertThat(Cli.refused("UNSAFE_OPERATION", "vacuum", table, "--retain", "1h"))
        .contains("--force");
    assertThat(Cli.refused("UNSAFE_OPERATION", "cleanup", table, "--now", "2999-01-01"))
        .contains("--force");
    assertThat(Cli.json("vacuum", table, "--retain", "1h", "--force").list("deleted")).isEmpty();
  }

  private Path tableOf(int appends) {
    Path location = dir.resolve("table");
    TableOptions options = TableOptions.defaults().withClock(Clock.fixed(START, ZoneOffset.UTC));
    try (Table table = Table.create(location.toString(), TableDefinition.of(SCHEMA), options)) {
      for (long id = 0; id < appends; id++) {
        table.write().append(Rows.of(SCHEMA, List.of(Row.of(SCHEMA, id))));
      }
    }
    return location;
  }
}
