package dev.tidelog.internal.ingest.spelling;

import dev.tidelog.ingest.Suggestion;
import java.util.List;

/** A value that does not fit its column. The reader adds the file, the line and the value. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 80;

  private final transient List<Suggestion> suggestions;

  /** The reason continues a sentence that starts with the value, such as "is not a date". */
  public BadValue(String reason, Suggestion... suggestions) {
    super(reason, null, false, false);
    this.suggestions = List.of(suggestions);
  }

  public List<Suggestion> suggestions() {
    return suggestions;
  }

  /** A value or name for a message: in quotes, on one line, and cut short if it is long. */
  public static String quoted(String text) {
    String shown =
        text.codePointCount(0, text.length()) <= MAX_QUOTED
            ? text
            : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED - 1)) + "…";
    return "'" + shown.replace("\n", "\\n").replace("\r", "\\r") + "'";
  }
}
