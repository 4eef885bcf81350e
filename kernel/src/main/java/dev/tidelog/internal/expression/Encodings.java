package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.BINARY;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;
import static dev.tidelog.schema.PrimitiveType.STRING;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Bytes as text, and their digests. Text stands for its UTF-8 bytes. */
final class Encodings {
  private Encodings() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "md5" -> digest(call, "MD5");
          case "sha", "sha1" -> digest(call, "SHA-1");
          case "sha2" -> sha2(call.arity(2, 2));
          case "hex" ->
              TypeRules.isWhole(call.arity(1, 1).get(0).type())
                  ? call.returning(
                      STRING,
                      List.of(LONG),
                      values -> Long.toHexString((Long) values[0]).toUpperCase(Locale.ROOT))
                  : ofBytes(call, HexFormat.of().withUpperCase()::formatHex);
          case "base64" -> ofBytes(call, Base64.getMimeEncoder()::encodeToString);
          case "octet_length" ->
              call.returning(INTEGER, List.of(BINARY), values -> ((byte[]) values[0]).length);
          default -> null;
        });
  }

  private static Expression sha2(Invocation call) {
    int bits = call.constant(1, Integer.class);
    if (!List.of(0, 224, 256, 384, 512).contains(bits)) {
      throw Refusals.unsupported("sha2 with " + bits + " bits");
    }
    return digest(call.with(call.get(0)), "SHA-" + (bits == 0 ? 256 : bits));
  }

  private static Expression digest(Invocation call, String algorithm) {
    return ofBytes(
        call,
        bytes -> {
          try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(bytes));
          } catch (NoSuchAlgorithmException e) {
            throw Refusals.unsupported(call.name() + " on a JVM without " + algorithm);
          }
        });
  }

  private static Expression ofBytes(Invocation call, Function<byte[], String> body) {
    return call.returning(STRING, List.of(BINARY), values -> body.apply((byte[]) values[0]));
  }
}
