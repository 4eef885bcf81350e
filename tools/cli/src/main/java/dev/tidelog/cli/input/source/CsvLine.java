package dev.tidelog.cli.input.source;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One CSV record. A field is null where nothing was written, and empty where "" was. */
record CsvLine(long number, List<@Nullable String> fields, boolean startsQuoted) {
  /** The longest field. It also bounds how much an unclosed quote can swallow. */
  static final int MAX_FIELD_CHARS = 16 << 20;

  /** What happens to the spaces around an unquoted field. */
  enum Spaces {
    STRIP,
    KEEP
  }

  static CsvReader<CsvLine> reader(Reader text, char delimiter, Spaces spaces) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .skipEmptyLines(true)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .trimWhitespacesAroundQuotes(spaces == Spaces.STRIP && !Character.isWhitespace(delimiter))
        .maxBufferSize(MAX_FIELD_CHARS)
        .build(new Collector(spaces), text);
  }

  /** How many fields hold something. */
  int filled() {
    int count = 0;
    for (String field : fields) {
      count += field == null || field.isBlank() ? 0 : 1;
    }
    return count;
  }

  /** The field's text; empty if it is null or beyond the line's end. */
  String text(int index) {
    String field = index < fields.size() ? fields.get(index) : null;
    return field == null ? "" : field;
  }

  /** Whether the line starts as a comment or a Markdown code fence does. */
  boolean looksLikeRemark() {
    return !startsQuoted && (text(0).startsWith("#") || text(0).startsWith("```"));
  }

  private static final class Collector extends AbstractBaseCsvCallbackHandler<CsvLine> {
    private final Spaces spaces;
    private List<@Nullable String> fields = new ArrayList<>();
    private boolean startsQuoted;

    Collector(Spaces spaces) {
      this.spaces = spaces;
    }

    @Override
    protected void handleBegin(long line) {
      fields = new ArrayList<>(fields.size());
      startsQuoted = false;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      if (index >= TextSource.MAX_COLUMNS) {
        throw new IllegalArgumentException(
            "it has more than " + TextSource.MAX_COLUMNS + " fields");
      }
      startsQuoted |= quoted && index == 0;
      int start = offset;
      int end = offset + length;
      if (!quoted && spaces == Spaces.STRIP) {
        while (start < end && isSpace(buffer[start])) {
          start++;
        }
        while (start < end && isSpace(buffer[end - 1])) {
          end--;
        }
      }
      fields.add(start == end && !quoted ? null : new String(buffer, start, end - start));
    }

    @Override
    protected CsvLine buildRecord() {
      return new CsvLine(getStartingLineNumber(), fields, startsQuoted);
    }

    private static boolean isSpace(char c) {
      return c == ' ' || c == '\t' || c == '\u00A0';
    }
  }
}
