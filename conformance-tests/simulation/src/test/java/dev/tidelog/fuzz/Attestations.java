package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tidelog.Attestation;
import dev.tidelog.internal.recovery.attest.SignedStatement;
import dev.tidelog.recovery.Depth;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** Feeds attestations of the {@link SampleTable} to their reader. */
final class Attestations {
  private static final Attestation SAMPLE =
      Attestation.of(SampleTable.LOCATION, SampleTable.options());
  private static final KeyPair KEYS = keysFor(SAMPLE);
  static final byte[] GENUINE = genuine();
  private static final SignedStatement SIGNED =
      unchecked(() -> SignedStatement.read(new ByteArrayInputStream(GENUINE), KEYS.getPublic()));
  static final String INVENTORY =
      String.join("\n", SIGNED.tables().get(SignedStatement.ALONE).lines().toList());

  private interface Step<T> {
    T run() throws IOException, GeneralSecurityException;
  }

  private Attestations() {}

  /** The key has signed one statement, so any document that is believed must say just that. */
  static void document(byte[] input) {
    assertThat(read(input).digest()).isEqualTo(SIGNED.digest());
  }

  /** Signs any text as an inventory, so that the code behind the signature's check sees it. */
  static void inventory(String text) {
    read(unchecked(() -> signed(text)))
        .check(SampleTable.LOCATION, SampleTable.options(), Depth.SIZE);
  }

  private static Attestation read(byte[] document) {
    return unchecked(() -> Attestation.read(new ByteArrayInputStream(document), KEYS.getPublic()));
  }

  private static byte[] signed(String inventory) throws GeneralSecurityException {
    byte[] digest = MessageDigest.getInstance("SHA-256").digest((inventory + "\n").getBytes(UTF_8));
    String statement =
        "tidelog-attestation 1\ntime 0\ntable . 1 " + HexFormat.of().formatHex(digest);
    Signature signer = Signature.getInstance("Ed25519");
    signer.initSign(KEYS.getPrivate());
    signer.update((statement + "\n").getBytes(UTF_8));
    return """
        {"formatVersion":1,"statement":%s,"signature":"%s","inventories":{".":%s}}"""
        .formatted(
            jsonLines(statement),
            Base64.getEncoder().encodeToString(signer.sign()),
            jsonLines(inventory))
        .getBytes(UTF_8);
  }

  private static String jsonLines(String text) {
    return Arrays.stream(text.split("\n", -1))
        .map(line -> new String(JsonStringEncoder.getInstance().quoteAsString(line)))
        .collect(Collectors.joining("\",\"", "[\"", "\"]"));
  }

  private static byte[] genuine() {
    return unchecked(
        () -> {
          ByteArrayOutputStream out = new ByteArrayOutputStream();
          SAMPLE.sign(KEYS.getPrivate(), out);
          return out.toByteArray();
        });
  }

  /**
   * Returns the same keys in every run that attests the same bytes. Another build may write the
   * sample differently, and what it left in the fuzzer's corpus must not be genuine here.
   */
  private static KeyPair keysFor(Attestation attestation) {
    return unchecked(
        () -> {
          SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
          random.setSeed(attestation.digest().getBytes(UTF_8));
          KeyPairGenerator generator = KeyPairGenerator.getInstance("Ed25519");
          generator.initialize(255, random);
          return generator.generateKeyPair();
        });
  }

  private static <T> T unchecked(Step<T> step) {
    try {
      return step.run();
    } catch (IOException | GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
