package dev.tidelog.internal.ingest.source;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One CSV record. A field is null where nothing was written, and empty where "" was. */
record CsvLine(long number, List<@Nullable String> fields, boolean startsQuoted) {
  /** The longest field. It also bounds how much an unclosed quote can swallow. */
  static final int MAX_FIELD_CHARS = 16 << 20;

  /** A noncharacter, which no text holds: the parser cannot do without a quote. */
  private static final char NO_QUOTE = '\uFFFE';

  static CsvReader.CsvReaderBuilder parser(char delimiter, InputSettings options) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(options.noQuotes ? NO_QUOTE : '"')
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .trimWhitespacesAroundQuotes(!options.keepSpaces && !Character.isWhitespace(delimiter))
        .maxBufferSize(MAX_FIELD_CHARS);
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

  static final class Collector extends AbstractBaseCsvCallbackHandler<CsvLine> {
    private final boolean keepSpaces;
    private final boolean noQuotes;
    private List<@Nullable String> fields = new ArrayList<>();
    private boolean startsQuoted;

    Collector(InputSettings options) {
      this.keepSpaces = options.keepSpaces;
      this.noQuotes = options.noQuotes;
    }

    /** The line on which the record starts that is being read. */
    long line() {
      return getStartingLineNumber();
    }

    @Override
    protected void handleBegin(long line) {
      fields = new ArrayList<>(fields.size());
      startsQuoted = false;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      if (index >= TextSource.MAX_COLUMNS) {
        if (length == 0) {
          // A spreadsheet may pad each row to the sheet's full width.
          return;
        }
        throw new IllegalArgumentException(
            "it has more than " + TextSource.MAX_COLUMNS + " fields");
      }
      startsQuoted |= quoted && index == 0;
      int start = offset;
      int end = offset + length;
      if (!quoted && !keepSpaces) {
        while (start < end && isSpace(buffer[start])) {
          start++;
        }
        while (start < end && isSpace(buffer[end - 1])) {
          end--;
        }
      }
      String field = new String(buffer, start, end - start);
      fields.add(quoted ? field : unquoted(field));
    }

    /** Exports write ="007" to keep a spreadsheet from dropping the zeros. */
    private @Nullable String unquoted(String field) {
      if (!noQuotes && field.startsWith("=\"") && field.indexOf('"', 2) == field.length() - 1) {
        return unquoted(field.substring(2, field.length() - 1));
      }
      return field.isEmpty() ? null : field;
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
