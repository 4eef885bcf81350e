package dev.tidelog.cli.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvidenceCommandsTest {
  @TempDir Path folder;
  private Path warehouse;
  private Path table;
  private Path rows;
  private Path key;
  private Path publicKey;
  private Path proof;

  @BeforeEach
  void writeATableAndKeys() throws IOException, GeneralSecurityException {
    warehouse = folder.resolve("wh");
    table = warehouse.resolve("sales");
    rows = Files.writeString(folder.resolve("rows.csv"), "id,city\n1,Oslo\n");
    Cli.ok("append", table, rows, "--partition-by", "city");
    KeyPair pair = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    key = pem("PRIVATE", pair.getPrivate().getEncoded());
    publicKey = pem("PUBLIC", pair.getPublic().getEncoded());
    proof = folder.resolve("proof.json");
  }

  @Test
  void aWarehouseIsAttestedAndATableThatVanishedFailsTheCheck() throws IOException {
    Cli.ok("append", warehouse.resolve("stock"), rows);
    assertThat(
            Cli.json("attest", warehouse, "--key", key, "--output", proof).at("tables/1/version"))
        .isEqualTo(0L);
    Cli.ok("check", table, "--against", proof, "--public-key", publicKey);
    Cli.ok("check", warehouse, "--against", proof, "--public-key", publicKey);
    Files.move(table, folder.resolve("moved"));
    Cli.Run run =
        Cli.run(
            "check",
            warehouse,
            "--recursive",
            "--against",
            proof,
            "--public-key",
            publicKey,
            "--json");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.at("tables/0/findings/0/code")).isEqualTo("HISTORY_CUT");
    assertThat(run.at("tables/1/ok")).isEqualTo(true);
  }

  @Test
  void aSlipIsRefusedAndOverwritesNothing() throws IOException {
    assertThat(Cli.json("attest", table, "--key", key, "--output", proof).at("digest"))
        .asString()
        .hasSize(64);
    String before = Files.readString(proof) + Files.readString(key);
    assertThat(Cli.run("attest", table, "--key", key, "--output", key).status()).isEqualTo(2);
    assertThat(Cli.run("check", table, "--against", proof).status()).isEqualTo(2);
    assertThat(Cli.refused("INVALID_INPUT", "attest", table, "--key", publicKey, "--output", proof))
        .contains("PUBLIC.pem");
    Cli.refused("INVALID_INPUT", "check", table, "--against", rows, "--public-key", publicKey);
    Cli.refused(
        "NOT_A_TABLE", "attest", folder.resolve("nothing"), "--key", key, "--output", proof);
    assertThat(Files.readString(proof) + Files.readString(key)).isEqualTo(before);
  }

  @Test
  void aForkIsListedAndPrintedWithItsPartitionColumn() {
    Path standby = folder.resolve("standby");
    Cli.ok("copy", table, standby);
    Cli.ok("append", table, rows);
    Cli.ok("promote", standby);
    assertThat(Cli.json("forks", table).list("forks")).isEmpty();
    Cli.ok("copy", standby, table, "--resync");
    Cli.Run forks = Cli.json("forks", table);
    assertThat(List.of(forks.at("forks/0/firstVersion"), forks.at("forks/0/lastVersion")))
        .containsOnly(1L);
    assertThat(Cli.run("forks", table, "--show", forks.at("forks/0/id"), "--format", "csv").out())
        .contains("id,city,_change_type", "1,Oslo,insert,1,");
    assertThat(Cli.run("forks", table, "--format", "csv").status()).isEqualTo(2);
  }

  private Path pem(String kind, byte[] bytes) throws IOException {
    return Files.writeString(
        folder.resolve(kind + ".pem"),
        "-----BEGIN "
            + kind
            + " KEY-----\n"
            + Base64.getEncoder().encodeToString(bytes)
            + "\n-----END "
            + kind
            + " KEY-----\n");
  }
}
