package dev.tidelog.internal.ingest.source;

import dev.tidelog.internal.ingest.spelling.Words;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into blocks at line feeds. In CSV it takes one with an even number of quotes before
 * it. That is only a guess at a record's end, which the block's parser confirms.
 */
final class BlockReader {
  /** A longer record is left to the plain path, which has the limits and their messages. */
  private static final int MAX_RECORD_BYTES = 1 << 20;

  private static final long LINE_FEEDS = Words.repeated('\n');
  private static final long QUOTES = Words.repeated('"');
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private final int blockBytes;
  private final boolean quotesSpanLines;
  private byte[] carried = {};
  private Block.Place place = Block.Place.START;
  private boolean atEnd;

  BlockReader(InputStream in, int blockBytes, boolean quotesSpanLines) {
    this.in = in;
    this.blockBytes = blockBytes;
    this.quotesSpanLines = quotesSpanLines;
  }

  /** Where the next block starts. */
  Block.Place place() {
    return place;
  }

  /** Whether the blocks so far are the whole stream. */
  boolean isAtEnd() {
    return atEnd;
  }

  /** Returns the next block, or null at the end and before a record that is too long. */
  @Nullable Block next() throws IOException {
    Block block = null;
    while (block == null && !atEnd && carried.length <= MAX_RECORD_BYTES) {
      byte[] bytes = Arrays.copyOf(carried, carried.length + blockBytes + 2 * Long.BYTES);
      int count = in.readNBytes(bytes, carried.length, blockBytes);
      int filled = carried.length + count;
      atEnd = count < blockBytes;
      if (atEnd && filled > 0 && bytes[filled - 1] != '\n') {
        bytes[filled++] = '\n';
      }
      block = cut(bytes, filled);
    }
    return block;
  }

  private @Nullable Block cut(byte[] bytes, int filled) {
    int lines = 0;
    long oddQuotes = 0;
    long all = 0;
    for (int at = 0; at < filled; at += Long.BYTES) {
      long word = Words.at(bytes, at);
      lines += Long.bitCount(Words.equal(word, LINE_FEEDS));
      oddQuotes ^= Words.equal(word, QUOTES);
      all |= word;
    }
    boolean inQuotes = Long.bitCount(oddQuotes) % 2 == 1;
    int end = filled;
    while (!atEnd && end > 0 && (bytes[end - 1] != '\n' || (inQuotes && quotesSpanLines))) {
      end--;
      inQuotes ^= bytes[end] == '"';
      lines -= bytes[end] == '\n' ? 1 : 0;
    }
    carried = Arrays.copyOfRange(bytes, end, filled);
    if (end == 0) {
      return null;
    }
    int mark = BYTE_ORDER_MARK.length;
    boolean isMarked =
        place.offset() == 0 && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark);
    Block block =
        new Block(bytes, isMarked ? mark : 0, end, place, lines, (all & Words.TOP_BITS) == 0);
    place = new Block.Place(place.offset() + end, place.line() + lines);
    return block;
  }
}
