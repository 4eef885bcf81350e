package dev.tidelog.internal.ingest.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/**
 * Some whole lines of a file. The last byte is a line feed, and the array has room for a word after
 * it.
 *
 * @param start where the text starts in the array, which is after any byte-order mark
 * @param lines the number of line feeds
 */
@SuppressWarnings("ArrayRecordComponent") // It is handed from the reader to one parser.
record Block(byte[] bytes, int start, int end, Place place, int lines, boolean isAscii) {
  /** The start of a line: its offset in the unpacked file, and its number. */
  record Place(long offset, long line) {
    static final Place START = new Place(0, 1);
  }

  boolean isUtf8() {
    try {
      return isAscii || UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, end)).hasRemaining();
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}
