package dev.tidelog.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZoneTest {
  @TempDir Path folder;

  @Test
  void aTimeOutsideTheHistoryIsRefusedInTheUsersZone() {
    Path table = folder.resolve("2025-06-01T10:00:00Z");
    Cli.ok("create", table, "--schema", "id long", "--now", "2025-06-01T10:00:00Z");
    assertThat(
            Cli.refused(
                "TIME_BEFORE_EARLIEST",
                "read",
                table,
                "--at",
                "2025-01-01 09:00",
                "--zone",
                "Europe/Oslo"))
        .contains(
            "The time 2025-01-01T09:00:00+01:00 is",
            "from 2025-06-01T12:00:00+02:00 (version 0)",
            "/2025-06-01T10");
    assertThat(Cli.run("read", table, "--at", "2025-07-01 09:00", "--zone", "-08:00").err())
        .contains(
            "The time 2025-07-01T09:00:00-08:00 is", "to 2025-06-01T02:00:00-08:00 (version 0)");
    assertThat(Cli.run("read", table, "--at", "2025-07-01 09:00").err())
        .contains("The time 2025-07-01T09:00:00Z is");
  }

  @ParameterizedTest
  @CsvSource({
    "Oslo, Europe/Oslo",
    "new york, America/New_York",
    "Asia/Tokio, Asia/Tokyo",
    "PST, America/Los_Angeles"
  })
  void aCityOrATypoSuggestsTheZone(String typed, String meant) {
    Cli.Run run = Cli.run("read", folder, "--zone", typed);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Did you mean '" + meant + "'?");
  }
}
