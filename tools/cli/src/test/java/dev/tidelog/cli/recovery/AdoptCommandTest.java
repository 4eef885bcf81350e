package dev.tidelog.cli.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdoptCommandTest {
  @TempDir Path table;

  @BeforeEach
  void createWithoutTheFeature() {
    Cli.ok(
        "create",
        table,
        "--schema",
        "id long",
        "--property",
        "delta.enableInCommitTimestamps=false");
  }

  private boolean hasFeature() {
    return Cli.json("describe", table).list("features").contains("inCommitTimestamp");
  }

  @Test
  void aDryRunWarnsOfTheLockOutAndNamesTheWaysAroundIt() {
    assertThat(Cli.run("adopt", table, "--dry-run").err())
        .contains("delta-rs", "written by Tidelog", "--seal-only", "--undo");
    assertThat(hasFeature()).isFalse();
  }

  @Test
  void onlyPlainAdoptLeavesTheFeatureOnTheTable() {
    assertThat(Cli.json("adopt", table, "--seal-only").at("version")).isEqualTo(1L);
    assertThat(hasFeature()).isFalse();
    assertThat(Cli.run("adopt", table, "--json").at("findings/0/code"))
        .isEqualTo("WRITERS_LOCKED_OUT");
    assertThat(hasFeature()).isTrue();
    assertThat(Cli.json("adopt", table, "--undo").at("version")).isEqualTo(3L);
    assertThat(hasFeature()).isFalse();
  }

  @Test
  void undoGoesWithNoOtherMode() {
    assertThat(Cli.run("adopt", table, "--undo", "--seal-only").status()).isEqualTo(2);
    assertThat(Cli.run("adopt", table, "--undo", "--from-commit-info").status()).isEqualTo(2);
  }
}
