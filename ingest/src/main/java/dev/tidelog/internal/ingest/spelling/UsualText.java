package dev.tidelog.internal.ingest.spelling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Recognises truth values and the user's texts for null in bytes, without making a string. */
public final class UsualText {
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private final byte[] bytes;
  private final byte[][] nullTexts;

  public UsualText(byte[] bytes, InputSettings options) {
    this.bytes = bytes;
    this.nullTexts =
        options.nullTexts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /**
   * Whether the options leave the usual spellings of numbers, times and truth their usual meaning.
   */
  public static boolean keepsItsMeaning(InputSettings options) {
    return options.units.isEmpty() && options.dateFormat == null;
  }

  public boolean meansNull(int start, int end) {
    for (byte[] text : nullTexts) {
      if (Arrays.equals(bytes, start, end, text, 0, text.length)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the text is true or false, in any letter case. Its length then tells which. */
  public boolean isTruth(int start, int end) {
    byte[] word = isTrue(start, end) ? TRUE : FALSE;
    boolean isSame = end - start == word.length;
    for (int i = 0; isSame && i < word.length; i++) {
      isSame = (bytes[start + i] | 0x20) == word[i];
    }
    return isSame;
  }

  /** For a truth value, which one it is. */
  public static boolean isTrue(int start, int end) {
    return end - start == TRUE.length;
  }
}
