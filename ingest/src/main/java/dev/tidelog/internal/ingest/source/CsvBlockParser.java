package dev.tidelog.internal.ingest.source;

import dev.tidelog.internal.ingest.spelling.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses a block of strict CSV: lines end in LF or CRLF, and a quote either encloses a whole field
 * or is doubled inside one. Anything else is {@link UnusualText}.
 */
final class CsvBlockParser {
  private static final long QUOTES = Words.repeated('"');

  private final Block block;
  private final byte[] bytes;
  private final CsvLayout layout;
  private final CsvRules rules;
  private final boolean keepSpaces;
  private final byte delimiter;
  private final long delimiters;
  private final Cells cells;
  private final long[][] columns;

  /** The fields of the current record. */
  private long[] fields;

  private int at;
  private int lines;

  CsvBlockParser(Block block, CsvLayout layout, CsvRules rules, boolean keepSpaces) {
    this.block = block;
    this.bytes = block.bytes();
    this.layout = layout;
    this.rules = rules;
    this.keepSpaces = keepSpaces;
    this.delimiter = (byte) layout.delimiter();
    this.delimiters = Words.repeated(layout.delimiter());
    this.cells = new Cells(block);
    this.columns = layout.names().stream().map(cells::addColumn).toArray(long[][]::new);
    this.fields = new long[columns.length + 1];
    this.at = block.start();
  }

  Cells parse() {
    while (at < block.end()) {
      record();
    }
    return cells;
  }

  private void record() {
    int linesBefore = lines;
    long line = block.place().line() + linesBefore;
    boolean startsQuoted = bytes[at] == '"';
    int count = 0;
    do {
      if (count == fields.length) {
        widen();
      }
      fields[count++] = bytes[at] == '"' ? quoted() : unquoted();
    } while (bytes[at++] == delimiter);
    endLine();
    if ((count == columns.length && showsData(line)) || isData(line, count, startsQuoted)) {
      int row = cells.rows();
      for (int i = Math.min(count, columns.length) - 1; i >= 0; i--) {
        columns[i][row] = layout.quotesEverything() && isEmpty(fields[i]) ? 0 : fields[i];
      }
      cells.endRow(linesBefore);
    }
  }

  private void widen() {
    if (fields.length >= TextSource.MAX_COLUMNS) {
      throw new UnusualText();
    }
    fields = Arrays.copyOf(fields, Math.min(2 * fields.length, TextSource.MAX_COLUMNS));
  }

  /** Checks the byte that ended a record's last field. */
  private void endLine() {
    byte last = bytes[at - 1];
    if (last != '\n' && (last != '\r' || bytes[at++] != '\n')) {
      throw new UnusualText();
    }
    lines++;
  }

  /** Reads up to the next delimiter, line end or quote. */
  private long unquoted() {
    int start = at;
    int end = Words.find(bytes, start, delimiters, QUOTES);
    for (byte b = bytes[end];
        b != delimiter && b != '\n' && b != '\r' && b != '"';
        b = bytes[end]) {
      end = Words.find(bytes, end + 1, delimiters, QUOTES);
    }
    at = end;
    // Bytes are signed, so this also notices what is not ASCII.
    if (start < end && (bytes[start] <= ' ' || bytes[end - 1] <= ' ') && !keepSpaces) {
      return trimmed(start, end);
    }
    return start == end ? 0 : Cells.cell(Cells.TEXT, start, end);
  }

  private long trimmed(int start, int end) {
    while (start < end && (isSpace(start) || isNoBreakSpace(start))) {
      start += isSpace(start) ? 1 : 2;
    }
    while (start < end && (isSpace(end - 1) || (end - start > 1 && isNoBreakSpace(end - 2)))) {
      end -= isSpace(end - 1) ? 1 : 2;
    }
    return start == end ? 0 : Cells.cell(Cells.TEXT, start, end);
  }

  private boolean isSpace(int index) {
    return bytes[index] == ' ' || bytes[index] == '\t';
  }

  private boolean isNoBreakSpace(int index) {
    return bytes[index] == (byte) 0xC2 && bytes[index + 1] == (byte) 0xA0;
  }

  /** Reads past the closing quote. Doubled quotes are made single in place. */
  private long quoted() {
    int start = at + 1;
    int end = start;
    for (int from = start; from < block.end(); ) {
      int stop = Words.find(bytes, from, QUOTES, QUOTES);
      byte found = bytes[stop];
      byte next = bytes[stop + 1];
      if (end < from) {
        System.arraycopy(bytes, from, bytes, end, stop + 1 - from);
      }
      end += stop + 1 - from;
      if (found == '"' && next != '"') {
        at = stop + 1;
        return Cells.cell(Cells.TEXT, start, end - 1);
      } else if (found == '\r' && next != '\n') {
        break;
      }
      lines += found == '\n' ? 1 : 0;
      from = stop + (found == '"' ? 2 : 1);
    }
    throw new UnusualText();
  }

  private static boolean isEmpty(long field) {
    return Cells.start(field) == Cells.end(field);
  }

  private boolean showsData(long line) {
    for (int i = 0; i < columns.length; i++) {
      if (!isEmpty(fields[i]) && rules.showsData(line, bytes[Cells.start(fields[i])])) {
        return true;
      }
    }
    return false;
  }

  /** Asks the rules of the plain path, which refuse a line that has the wrong number of fields. */
  private boolean isData(long line, int count, boolean startsQuoted) {
    List<@Nullable String> texts = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      texts.add(fields[i] == 0 ? null : cells.text(fields[i]));
    }
    CsvLine record = new CsvLine(line, texts, startsQuoted);
    boolean isData = rules.isData(record);
    if (isData) {
      var unused = rules.values(record);
    }
    return isData;
  }
}
