package dev.tidelog.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Attestation;
import dev.tidelog.Maintenance;
import dev.tidelog.Records;
import dev.tidelog.Table;
import dev.tidelog.Warehouse;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.schema.TableDefinition;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The table has the versions 0 to 4 when it is attested, and a checkpoint at 3. */
class AttestationTest {
  private static final KeyPair KEYS = keys("Ed25519");

  private Site site;
  private String signed;

  @BeforeEach
  void attest(@TempDir Path folder) throws IOException {
    site = Site.at(folder.resolve("wh/a b/t")).create().append(2, 3, 4, 6);
    signed = sign(Attestation.of(site.root().toString(), site.options()));
  }

  @Test
  void laterCommitsAndAReplicaPass() throws IOException {
    Site replica = site.sibling("replica");
    site.append(8).delete(2).change(table -> table.write().compact()).to(replica).copy();
    assertThat(check(site).findings()).isEmpty();
    assertThat(check(replica).findings()).isEmpty();
    assertThat(read(signed).tables().get(0).value().orElseThrow())
        .returns(4L, Attestation.Attested::version)
        .returns(5, Attestation.Attested::commits)
        .returns(4, Attestation.Attested::files);
  }

  @Test
  void aRewrittenChainShowsAlthoughTheTableVouchesForItself() throws IOException {
    for (long version = 2; version <= 4; version++) {
      String previous = Sha256.of(Files.readAllBytes(site.log().commitFile(version - 1)));
      site.edit(
          version,
          text ->
              text.replace("\"WRITE\"", "\"WROTE\"")
                  .replaceFirst("(previousCommitSha256\":\")\\w+", "$1" + previous));
    }
    assertThat(site.recovery().check(Depth.CONTENT).isOk()).isTrue();
    assertThat(errors()).containsExactly("COMMIT_EDITED@2", "COMMIT_EDITED@3", "COMMIT_EDITED@4");
  }

  @Test
  void aHistoryThatWasCutShortOrContinuedAnewShows() throws IOException {
    site.lose(4);
    assertThat(errors()).containsExactly("HISTORY_CUT@4");
    site.append(10, 12);
    assertThat(errors()).contains("COMMIT_EDITED@4");
  }

  @Test
  void aSwappedFileShowsAtAnyDepthButTheLogs() throws IOException {
    assertThat(site.addedBy(1)).hasSize(Files.size(site.addedBy(3)));
    Files.copy(site.addedBy(3), site.addedBy(1), StandardCopyOption.REPLACE_EXISTING);
    assertThat(errors()).containsExactly("FILE_ALTERED@4");
    assertThat(read(signed).check(site.root().toString(), site.options(), Depth.LOG).findings())
        .extracting(Finding::code)
        .containsExactly(FindingCode.FILE_UNEXAMINED);
    assertThatThrownBy(() -> Attestation.of(site.root().toString(), site.options()))
        .hasMessageContaining("was not attested");
  }

  @Test
  void whatCleanupAndVacuumTookIsNoLongerProvableAndTheRestStillIs() throws IOException {
    Path kept = site.addedBy(2);
    site.change(table -> table.delete(Filter.eq("city", "Oslo"))).append(8);
    site.clock().set(site.clock().instant().plus(Duration.ofDays(40)));
    site.vacuum().change(table -> Maintenance.of(table).cleanup());
    assertThat(errors()).isEmpty();
    assertThat(check(site).findings())
        .filteredOn(finding -> finding.code() == FindingCode.NOT_PROVABLE)
        .hasSize(4)
        .anyMatch(finding -> finding.message().contains("cleaned"));
    Files.write(kept, new byte[(int) Files.size(kept)]);
    assertThat(errors()).containsExactly("FILE_ALTERED@4");
    Files.delete(kept);
    assertThat(errors()).contains("FILE_MISSING@4");
    site.change(table -> table.delete(Filter.all()));
    assertThat(errors()).containsExactly("NOT_PROVABLE@4");
  }

  @Test
  void commitsThatWereTooYoungForCleanupAreMissing() throws IOException {
    site.log().dropBefore(3);
    assertThat(site.recovery().check(Depth.SIZE).isOk()).isTrue();
    assertThat(errors())
        .containsExactly("COMMIT_MISSING@0", "COMMIT_MISSING@1", "COMMIT_MISSING@2");
    site.change(
        table -> table.write().set(Map.of("delta.logRetentionDuration", "interval 1 minute")));
    assertThat(errors()).isEmpty();
  }

  @Test
  void aForgedFirstCheckpointShows() throws IOException {
    Site other = site.plainCopy("other").lose(4).lose(3).delete(2);
    site.clock().set(site.clock().instant().plus(Duration.ofDays(40)));
    site.log().dropBefore(3);
    String checkpoint =
        site.paths().stream()
            .filter(path -> path.endsWith("checkpoint.parquet"))
            .findFirst()
            .orElseThrow();
    other.change(Table::checkpoint);
    Files.copy(
        other.root().resolve(checkpoint),
        site.root().resolve(checkpoint),
        StandardCopyOption.REPLACE_EXISTING);
    assertThat(errors()).contains("VERSION_DIFFERS@4");
  }

  @Test
  void aTimeThatRestsOnAFileShowsWhenItMovesAndNotWhenItIsSealed() throws IOException {
    site = site.sibling("plain");
    Table.create(
            site.root().toString(),
            TableDefinition.of(Records.schema(Site.Visit.class))
                .withProperty("delta.enableInCommitTimestamps", "false"),
            site.options())
        .close();
    site.append(2, 4);
    for (int version = 0; version <= 2; version++) {
      touch(version, version * 10);
    }
    signed = sign(Attestation.of(site.root().toString(), site.options()));
    touch(1, 15);
    assertThat(errors()).containsExactly("TIME_DIFFERS@1");
    touch(1, 10);
    site.recovery().adopt();
    assertThat(check(site.plainCopy("copy")).findings()).isEmpty();
  }

  @Test
  void anotherTableOrNoneIsNeverOk() throws IOException {
    assertThat(Site.errors(check(site.sibling("other").create().append(1, 1, 1, 1, 1)).findings()))
        .containsExactly("OTHER_TABLE@-1");
    assertThat(Site.errors(check(site.sibling("nothing")).findings()))
        .containsExactly("HISTORY_CUT@0");
  }

  @Test
  void aWarehouseIsHeldAgainstItsTablesByName() throws IOException {
    Site gone = site.sibling("gone").create();
    Files.writeString(site.sibling("torn").create().log().commitFile(0), "{torn");
    Warehouse warehouse =
        Warehouse.at(site.root().resolve("../..").normalize().toString(), site.options());
    Attestation made = Attestation.of(warehouse);
    assertThat(made.tables())
        .filteredOn(table -> table.failure().isPresent())
        .extracting(TableResult::table)
        .containsExactly("a b/torn");
    signed = sign(made);
    assertThat(read(signed).digest()).isEqualTo(made.digest());
    assertThat(check(site).isOk()).isTrue();
    assertThat(check(site.plainCopy("new")).isOk()).isTrue();
    Files.move(gone.root(), gone.root().resolveSibling(".hidden"));
    assertThat(read(signed).check(warehouse, Depth.SIZE))
        .extracting(result -> result.table() + " " + result.value().orElseThrow().isOk())
        .containsExactly("a b/gone false", "a b/new true", "a b/t true", "a b/torn false");
  }

  @Test
  void aDocumentThatWasChangedAnywhereOrSignedByAnotherProvesNothing() {
    for (String changed :
        List.of(
            signed.replace("table . 4", "table . 3"),
            signed.replace("\"version 4", "\"version 3"),
            signed.replaceFirst("\"commit 2 [^\n]*\n", ""),
            signed.replaceFirst("(\"commit 2 [^\"]*)\",\\s*\"", "$1\\\\n"),
            signed.replaceFirst("(signature\" : \").", "$1!"),
            signed.substring(0, signed.length() / 2),
            "",
            "[]",
            "[".repeat(100_000))) {
      assertThat(changed).isNotEqualTo(signed);
      assertThatThrownBy(() -> read(changed))
          .isInstanceOf(TidelogException.class)
          .hasMessageContaining("proves nothing");
    }
    assertThatThrownBy(
            () ->
                Attestation.read(
                    new ByteArrayInputStream(signed.getBytes(UTF_8)), keys("Ed25519").getPublic()))
        .hasMessageContaining("another key");
  }

  @Test
  void keysAreReadFromPemAndOthersRefusedByKind() {
    String secret = pem("PRIVATE KEY", KEYS.getPrivate().getEncoded());
    assertThat(Attestation.privateKey(secret)).isEqualTo(KEYS.getPrivate());
    assertThat(Attestation.publicKey(secret + pem("PUBLIC KEY", KEYS.getPublic().getEncoded())))
        .isEqualTo(KEYS.getPublic());
    assertThatThrownBy(() -> Attestation.publicKey(secret))
        .hasMessageContaining("one of the kind PRIVATE KEY");
    assertThatThrownBy(() -> Attestation.privateKey(secret.replace("PRIVATE", "ENCRYPTED PRIVATE")))
        .hasMessageContaining("Decrypt");
    assertThatThrownBy(
            () ->
                Attestation.privateKey(pem("PRIVATE KEY", keys("Ed448").getPrivate().getEncoded())))
        .hasMessageContaining("not an Ed25519 key");
  }

  private void touch(long version, int seconds) throws IOException {
    Files.setLastModifiedTime(
        site.log().commitFile(version), FileTime.from(RawLog.T0.plusSeconds(seconds)));
  }

  private List<String> errors() throws IOException {
    return Site.errors(check(site).findings());
  }

  private CheckReport check(Site table) throws IOException {
    return read(signed).check(table.root().toString(), table.options(), Depth.SIZE);
  }

  private static Attestation read(String text) throws IOException {
    return Attestation.read(new ByteArrayInputStream(text.getBytes(UTF_8)), KEYS.getPublic());
  }

  private static String sign(Attestation attestation) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    attestation.sign(KEYS.getPrivate(), out);
    return out.toString(UTF_8);
  }

  private static String pem(String label, byte[] key) {
    return "-----BEGIN "
        + label
        + "-----\r\n"
        + Base64.getMimeEncoder().encodeToString(key)
        + "\r\n-----END "
        + label
        + "-----\r\n";
  }

  private static KeyPair keys(String algorithm) {
    try {
      return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
