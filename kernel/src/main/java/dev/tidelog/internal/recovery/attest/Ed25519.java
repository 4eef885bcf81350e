package dev.tidelog.internal.recovery.attest;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JDK's Ed25519, with keys in PEM. No message quotes a key. */
public final class Ed25519 {
  private static final String NAME = "Ed25519";
  private static final Pattern BEGIN = Pattern.compile("-{5}BEGIN ([A-Z0-9 ]{1,40})-{5}");
  private static final String MAKE_ONE =
      " Make a pair with 'openssl genpkey -algorithm ed25519 -out key.pem' and 'openssl pkey -in key.pem -pubout'.";

  private Ed25519() {}

  public static PrivateKey privateKey(String pem) {
    try {
      return KeyFactory.getInstance(NAME)
          .generatePrivate(new PKCS8EncodedKeySpec(block(pem, "PRIVATE KEY")));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw otherKind();
    }
  }

  public static PublicKey publicKey(String pem) {
    try {
      return KeyFactory.getInstance(NAME)
          .generatePublic(new X509EncodedKeySpec(block(pem, "PUBLIC KEY")));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw otherKind();
    }
  }

  static byte[] sign(PrivateKey key, byte[] message) {
    try {
      Signature signature = Signature.getInstance(NAME);
      signature.initSign(key);
      signature.update(message);
      return signature.sign();
    } catch (GeneralSecurityException e) {
      throw otherKind();
    }
  }

  static boolean verifies(PublicKey key, byte[] message, byte[] signed) {
    try {
      Signature signature = Signature.getInstance(NAME);
      signature.initVerify(key);
      signature.update(message);
      // The JDK overlooks bytes after the 64th, which other verifiers refuse.
      return signed.length == 64 && signature.verify(signed);
    } catch (SignatureException malformed) {
      return false;
    } catch (GeneralSecurityException e) {
      throw otherKind();
    }
  }

  private static byte[] block(String pem, String label) {
    String found = "no PEM block";
    for (Matcher begin = BEGIN.matcher(pem); begin.find(); ) {
      int end = pem.indexOf("-END " + label, begin.end());
      if (begin.group(1).equals(label) && end >= 0) {
        return Base64.getMimeDecoder().decode(pem.substring(begin.end(), end));
      }
      found =
          begin.group(1).equals(label)
              ? "one that is cut short"
              : "one of the kind " + begin.group(1);
    }
    throw new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The key must be a PEM block of the kind "
            + label
            + ", and there is "
            + found
            + "."
            + (found.contains("ENCRYPTED")
                ? " Decrypt it with 'openssl pkey' on its way in."
                : MAKE_ONE));
  }

  private static TidelogException otherKind() {
    return new TidelogException(
        ErrorCode.INVALID_INPUT, "The key is not an Ed25519 key." + MAKE_ONE);
  }
}
