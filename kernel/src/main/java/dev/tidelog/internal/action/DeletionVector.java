package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.io.LogPaths;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Says where the set of a data file's deleted rows is stored. */
public record DeletionVector(
    String storageType,
    String pathOrInlineDv,
    @Nullable Integer offset,
    int sizeInBytes,
    long cardinality)
    implements Serializable {
  private static final int ENCODED_UUID_LENGTH = 20;
  private static final String Z85 =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

  /** Returns a vector in a file of the table's root folder, which is named for an id. */
  public static DeletionVector inFile(UUID id, int offset, int sizeInBytes, long cardinality) {
    ByteBuffer bytes =
        ByteBuffer.allocate(2 * Long.BYTES)
            .putLong(id.getMostSignificantBits())
            .putLong(id.getLeastSignificantBits())
            .flip();
    char[] text = new char[ENCODED_UUID_LENGTH];
    for (int block = 0; block < text.length; block += 5) {
      long value = Integer.toUnsignedLong(bytes.getInt());
      for (int i = block + 4; i >= block; i--) {
        text[i] = Z85.charAt((int) (value % Z85.length()));
        value /= Z85.length();
      }
    }
    return new DeletionVector("u", new String(text), offset, sizeInBytes, cardinality);
  }

  public String uniqueId() {
    return storageType + pathOrInlineDv + (offset == null ? "" : "@" + offset);
  }

  /** Returns the vector's file as a log path, or empty if the vector is inline. */
  public Optional<String> path() {
    return switch (storageType) {
      case "i" -> Optional.empty();
      case "p" -> Optional.of(pathOrInlineDv);
      case "u" -> Optional.of(relativePath());
      default -> throw corrupt("has the unknown storage type '" + storageType + "'");
    };
  }

  /** Returns the bitmap of an inline vector. */
  public byte[] inlineBytes() {
    byte[] padded = decode(pathOrInlineDv);
    if (sizeInBytes < 0 || sizeInBytes > padded.length) {
      throw corrupt("claims " + sizeInBytes + " bytes and holds " + padded.length);
    }
    return Arrays.copyOf(padded, sizeInBytes);
  }

  private String relativePath() {
    int prefix = pathOrInlineDv.length() - ENCODED_UUID_LENGTH;
    if (prefix < 0) {
      throw corrupt("is too short to name a file");
    }
    ByteBuffer id = ByteBuffer.wrap(decode(pathOrInlineDv.substring(prefix)));
    String folder = prefix == 0 ? "" : LogPaths.encode(pathOrInlineDv.substring(0, prefix)) + "/";
    return folder + "deletion_vector_" + new UUID(id.getLong(), id.getLong()) + ".bin";
  }

  /** Decodes Z85, in which five characters make four bytes. */
  private byte[] decode(String text) {

    if (text.length() % 5 != 0) {
      throw corrupt("is not Z85 text");
    }
    ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * 4);
    for (int block = 0; block < text.length(); block += 5) {
      long value = 0;
      for (int i = block; i < block + 5; i++) {
        int digit = Z85.indexOf(text.charAt(i));
        if (digit < 0) {
          throw corrupt("is not Z85 text");
        }
        value = value * Z85.length() + digit;
      }
      bytes.putInt((int) value);
    }
    return bytes.array();
  }

  private TidelogException corrupt(String reason) {
    return new DamageException(
        ErrorCode.CORRUPT_LOG,
        "The deletion vector '"
            + pathOrInlineDv.substring(0, Math.min(60, pathOrInlineDv.length()))
            + "' "
            + reason
            + ".",
        "Restore the commit that adds it from a healthy copy.",
        null);
  }
}
