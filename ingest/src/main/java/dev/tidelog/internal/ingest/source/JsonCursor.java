package dev.tidelog.internal.ingest.source;

import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidelog.error.TidelogException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON Lines file, or of a file that holds one JSON array of them. */
final class JsonCursor extends RecordCursor {
  /** The parser's advice on its own settings means nothing to a user. */
  private static final Pattern PARSER_DETAIL =
      Pattern.compile("\\s*(\\(start marker|\\(for |: enable `|, from `|\n).*", Pattern.DOTALL);

  private final JsonParser parser;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  /** Takes the keys that are known from the part of the file before this text. */
  JsonCursor(InputFile file, Reader text, List<String> known) throws IOException {
    super(file, text);
    known.forEach(key -> positions.put(key, addName(key)));
    this.parser = JsonValues.FACTORY.createParser(new Unwrapped(text));
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        line = parser.currentTokenLocation().getLineNr();
        if (token == JsonToken.START_OBJECT && options.skippedLines.contains(line)) {
          parser.skipChildren();
        } else if (token == JsonToken.START_OBJECT) {
          return readObject();
        } else if (!isOuterBracket(token)) {
          throw file.refusal(
              line,
              quoted(parser.getText())
                  + " does not start a JSON object. Each row is one object, such as {\"id\": 1}.");
        }
      }
      return null;
    } catch (JsonProcessingException e) {
      throw notJson(e);
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private TidelogException notJson(JsonProcessingException e) {
    // A line that was cut off is only noticed on the next one, so the record's start is named.
    boolean inRecord =
        !parser.getParsingContext().inRoot()
            && !(parser.getParsingContext().inArray()
                && parser.getParsingContext().getParent().inRoot());
    String reason = PARSER_DETAIL.matcher(e.getOriginalMessage()).replaceFirst("");
    return file.refusal(
        inRecord ? line : parser.currentLocation().getLineNr(),
        "it is not valid JSON: " + reason + ". Correct the line.");
  }

  private boolean isOuterBracket(JsonToken token) {
    return token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot());
  }

  private @Nullable Object[] readObject() throws IOException {
    @Nullable Object[] values = new Object[names.size()];
    for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
      int position = positions.computeIfAbsent(key, this::addName);
      if (position == values.length) {
        values = Arrays.copyOf(values, position + 1);
      }
      parser.nextToken();
      values[position] = JsonValues.read(parser);
    }
    return values;
  }

  private int addName(String key) {
    if (names.size() == TextSource.MAX_COLUMNS) {
      throw file.refusal(
          line,
          "the file has more than "
              + TextSource.MAX_COLUMNS
              + " different keys. Move keys that are data into a map column.");
    }
    names.add(key);
    return names.size() - 1;
  }

  /**
   * Blanks Markdown code fences, and the byte-order marks inside joined files. Both start a line,
   * so they cannot be part of a JSON string.
   */
  private static final class Unwrapped extends FilterReader {
    private boolean atLineStart = true;
    private boolean inFence;

    Unwrapped(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      for (int i = offset; i < offset + count; i++) {
        char c = buffer[i];
        inFence = c == '`' ? (atLineStart || inFence) : (inFence && Character.isLetter(c));
        if (inFence || (atLineStart && c == '\uFEFF')) {
          buffer[i] = ' ';
        }
        atLineStart = c == '\n' || c == '\r';
      }
      return count;
    }
  }
}
