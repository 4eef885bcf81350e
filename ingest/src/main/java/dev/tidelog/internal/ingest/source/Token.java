package dev.tidelog.internal.ingest.source;

import dev.tidelog.internal.ingest.spelling.Words;
import java.util.Arrays;

/** Some bytes without a line feed, which a parser expects. They are compared a word at a time. */
final class Token {
  private final int length;

  /** The last word holds the remaining bytes, and may be empty. */
  private final long[] words;

  private final long lastMask;

  Token(byte[] bytes) {
    this.length = bytes.length;
    this.words = new long[length / Long.BYTES + 1];
    byte[] padded = Arrays.copyOf(bytes, words.length * Long.BYTES);
    Arrays.setAll(words, i -> Words.at(padded, i * Long.BYTES));
    this.lastMask = (1L << (length % Long.BYTES * Byte.SIZE)) - 1;
  }

  int length() {
    return length;
  }

  /** It reads no further than a word past a line feed, for which a block has room. */
  boolean isAt(byte[] bytes, int at) {
    int last = words.length - 1;
    for (int i = 0; i < last; i++, at += Long.BYTES) {
      if (Words.at(bytes, at) != words[i]) {
        return false;
      }
    }
    return (Words.at(bytes, at) & lastMask) == words[last];
  }
}
