package dev.tidelog.cli.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryCommandsTest {
  @TempDir Path folder;
  private Path source;
  private Path replica;
  private Path rows;

  @BeforeEach
  void writeTwoVersions() throws IOException {
    source = folder.resolve("source");
    replica = folder.resolve("replica");
    rows = Files.writeString(folder.resolve("rows.csv"), "id,city\n1,Oslo\n");
    Cli.ok("append", source, rows);
    Cli.ok("append", source, rows);
  }

  @Test
  void aDrillFromCopyToRepairGivesTheContractsKeysAndStatuses() throws IOException {
    assertThat(Cli.json("copy", source, replica).at("version")).isEqualTo(1L);
    String lost = (String) Cli.json("files", replica, "--version", 0).at("files/0/path");
    Files.delete(replica.resolve(lost));

    Cli.Run verdict =
        Cli.run("verify", source, replica, "--json", "--html", folder.resolve("report.html"));
    assertThat(verdict.status()).isEqualTo(1);
    assertThat(verdict.at("safeVersion")).isNull();
    assertThat(verdict.at("findings/0/path")).isEqualTo(lost);
    assertThat(folder.resolve("report.html")).content().contains(lost);
    assertThat(Cli.run("check", replica).out()).contains("NOT OK", lost, "Remedy:");

    assertThat(Cli.json("repair", replica, "--from", source, "--dry-run").list("repaired"))
        .containsExactly(lost);
    assertThat(Cli.json("repair", replica, "--from", source).list("findings")).isEmpty();
    assertThat(Cli.json("check", replica, "--deep").list("readableVersions"))
        .containsExactly(List.of(0L, 1L));
  }

  @Test
  void aReplicaIsWrittenToOnlyAfterPromotion() {
    Cli.ok("copy", source, replica);

    assertThat(Cli.refused("READ_ONLY_REPLICA", "append", replica, rows)).contains("promote");
    assertThat(Cli.json("describe", replica).at("replicaOf")).asString().contains("source");
    assertThat(Cli.json("promote", replica).at("version")).isEqualTo(1L);
    assertThat(Cli.json("describe", replica).at("replicaOf")).isNull();
    assertThat(Cli.run("promote", replica).out()).contains("no replica");
    Cli.ok("append", replica, rows);
    assertThat(Cli.json("copy", replica, source).at("version")).isEqualTo(2L);
  }

  @Test
  void wrongUseIsRefusedBeforeAnythingIsWritten() {
    assertThat(Cli.run("copy", source, replica, "--follow", "--dry-run").status()).isEqualTo(2);
    Cli.refused("NOT_A_TABLE", "copy", folder.resolve("nothing"), replica);
    Cli.refused("NOT_A_TABLE", "promote", replica);

    assertThat(replica).doesNotExist();
    assertThat(Cli.json("adopt", source).at("sealedVersions")).isEqualTo(0L);
  }
}
