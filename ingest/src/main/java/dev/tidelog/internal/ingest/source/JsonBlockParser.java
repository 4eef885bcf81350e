package dev.tidelog.internal.ingest.source;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidelog.internal.ingest.spelling.Words;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses a block of strict JSON with one object on each line. Nested values and strings with
 * escapes are only delimited here, and Jackson reads them. Anything else is {@link UnusualText}.
 */
final class JsonBlockParser {
  private static final long QUOTES = Words.repeated('"');
  private static final long BACKSLASHES = Words.repeated('\\');
  private static final Token TRUE = new Token("true".getBytes(US_ASCII));
  private static final Token FALSE = new Token("false".getBytes(US_ASCII));
  private static final Token NULL = new Token("null".getBytes(US_ASCII));

  /** Keys and numbers up to this length are within Jackson's limits. */
  private static final int MAX_TOKEN_BYTES = 400;

  /** A key, as it was first written with its quotes, and its cells. */
  private static final class Column {
    final Token key;
    final long[] cells;
    int lastLine = -1;

    /** The key that followed this one last time, and so most likely does again. */
    @Nullable Column next;

    Column(byte[] key, long[] cells) {
      this.key = new Token(key);
      this.cells = cells;
    }
  }

  private final Block block;
  private final byte[] bytes;
  private final List<Long> skippedLines;
  private final Cells cells;
  private final Map<String, Column> columns = new HashMap<>();
  private final Column beforeFirst = new Column(new byte[0], new long[0]);
  private int at;
  private int lines;

  JsonBlockParser(Block block, List<Long> skippedLines) {
    this.block = block;
    this.bytes = block.bytes();
    this.skippedLines = skippedLines;
    this.cells = new Cells(block);
    this.at = block.start();
  }

  Cells parse() {
    for (; at < block.end(); lines++) {
      if (peek() == '{') {
        object();
      }
      at += peek() == '\r' ? 1 : 0;
      require(bytes[at++] == '\n');
    }
    return cells;
  }

  private void object() {
    require(skippedLines.isEmpty() || !skippedLines.contains(block.place().line() + lines));
    int row = cells.rows();
    Column column = beforeFirst;
    at++;
    while (peek() != '}') {
      column = keyAfter(column);
      require(column.lastLine < lines && peek() == ':');
      column.lastLine = lines;
      at++;
      column.cells[row] = value();
      if (peek() == ',') {
        at++;
      } else {
        require(bytes[at] == '}');
      }
    }
    at++;
    cells.endRow(lines);
  }

  private Column keyAfter(Column previous) {
    Column likely = previous.next;
    if (likely != null && skip(likely.key)) {
      return likely;
    }
    previous.next = otherKey();
    return previous.next;
  }

  private Column otherKey() {
    int start = at;
    require(bytes[at] == '"');
    String name = String.valueOf(cells.value(string()));
    require(at - start <= MAX_TOKEN_BYTES);
    return columns.computeIfAbsent(
        name, key -> new Column(Arrays.copyOfRange(bytes, start, at), cells.addColumn(key)));
  }

  private long value() {
    byte first = peek();
    int start = at;
    return switch (first) {
      case '"' -> string();
      case '{', '[' -> nested();
      case 't', 'f' -> {
        require(skip(first == 't' ? TRUE : FALSE));
        yield Cells.cell(Cells.BOOLEAN, start, at);
      }
      case 'n' -> {
        require(skip(NULL));
        yield 0;
      }
      default -> number();
    };
  }

  private long string() {
    int start = at;
    return skipString() ? parsed(start) : Cells.cell(Cells.TEXT, start + 1, at - 1);
  }

  /** Moves past a string, and returns whether it has an escape. */
  private boolean skipString() {
    boolean hasEscape = false;
    int end = Words.find(bytes, at + 1, QUOTES, BACKSLASHES);
    while (bytes[end] != '"') {
      require(bytes[end] == '\\' && bytes[end + 1] >= ' ');
      hasEscape = true;
      end = Words.find(bytes, end + 2, QUOTES, BACKSLASHES);
    }
    at = end + 1;
    return hasEscape;
  }

  private long nested() {
    int start = at;
    int depth = 0;
    do {
      byte b = bytes[at];
      if (b == '"') {
        skipString();
      } else {
        // A comment could hide a bracket.
        require(b != '\n' && b != '\r' && b != '/');
        depth += b == '{' || b == '[' ? 1 : b == '}' || b == ']' ? -1 : 0;
        at++;
      }
    } while (depth > 0);
    return parsed(start);
  }

  /** The brackets stand for the line's object, so that the limit on nesting is the same. */
  private long parsed(int start) {
    String json = "[" + cells.text(Cells.cell(Cells.TEXT, start, at)) + "]";
    return cells.cellOf(((List<?>) JsonValues.parseNested(json)).get(0));
  }

  private long number() {
    int start = at;
    int whole = bytes[start] == '-' ? start + 1 : start;
    int end = endOfDigits(whole);
    require(bytes[whole] != '0' || end == whole + 1);
    if (bytes[end] == '.') {
      end = endOfDigits(end + 1);
    }
    if (bytes[end] == 'e' || bytes[end] == 'E') {
      end = endOfDigits(bytes[end + 1] == '+' || bytes[end + 1] == '-' ? end + 2 : end + 1);
    }
    require(end - start <= MAX_TOKEN_BYTES);
    at = end;
    return Cells.cell(Cells.NUMBER, start, end);
  }

  /** There must be at least one. */
  private int endOfDigits(int start) {
    int end = start;
    while (bytes[end] >= '0' && bytes[end] <= '9') {
      end++;
    }
    require(end > start);
    return end;
  }

  /** Moves past these bytes if they come next. */
  private boolean skip(Token expected) {
    if (!expected.isAt(bytes, at)) {
      return false;
    }
    at += expected.length();
    return true;
  }

  /** Moves past any spaces, and returns the next byte. */
  private byte peek() {
    while (bytes[at] == ' ' || bytes[at] == '\t') {
      at++;
    }
    return bytes[at];
  }

  private static void require(boolean isUsual) {
    if (!isUsual) {
      throw new UnusualText();
    }
  }
}
