package dev.tidelog.internal.recovery.attest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.io.Sha256;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Makes any text one word of ASCII, so that no name can add a word or a line to what is signed. */
final class Words {
  private Words() {}

  static String escape(String text) {
    return escapePath(text.replace("%", "%25"));
  }

  /** A path of the log is a URI already, and keeps its percent signs. */
  static String escapePath(String path) {
    StringBuilder word = new StringBuilder();
    for (byte b : path.getBytes(UTF_8)) {
      if (b > ' ' && b < 0x7F) {
        word.append((char) b);
      } else {
        word.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return word.toString();
  }

  /** Returns the SHA-256 of lines that each end in a line feed. */
  static String digest(Stream<String> lines) {
    MessageDigest digest = Sha256.start();
    lines.forEachOrdered(line -> digest.update((line + "\n").getBytes(UTF_8)));
    return Sha256.finish(digest);
  }
}
