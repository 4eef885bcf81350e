package dev.tidelog.internal.sql;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A position in SQL text, from which names and strings are read as Spark spells them. */
final class SqlCursor {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}_]+");
  private static final Pattern CODE = Pattern.compile("u\\p{XDigit}{4}|[01][0-7]{2}");

  private final String text;
  private int at;

  SqlCursor(String text) {
    this.text = text;
  }

  /** Skips blanks and comments, and returns the next character, or -1 at the end. */
  int peek() {
    while (at < text.length()) {
      if (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at))) {
        at++;
      } else if (text.startsWith("--", at)) {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      } else if (text.startsWith("/*", at)) {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
          throw error("a comment is not closed");
        }
        at = end + 2;
      } else {
        return text.charAt(at);
      }
    }
    return -1;
  }

  /** Consumes a match of the pattern, if one comes next. */
  @Nullable Matcher take(Pattern pattern) {
    peek();
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  /** Reads a name with its dots and backticks. */
  List<String> name() {
    List<String> parts = new ArrayList<>();
    while (true) {
      if (peek() == '`') {
        parts.add(quoted(false));
      } else {
        Matcher word = take(WORD);
        if (word == null) {
          throw error("a column or a value is missing");
        }
        parts.add(word.group());
      }
      if (peek() != '.') {
        return parts;
      }
      at++;
    }
  }

  /** Reads from the quote that comes next to its partner. A doubled quote stands for itself. */
  String quoted(boolean backslashEscapes) {
    int quote = peek();
    int start = at++;
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == '\\' && backslashEscapes && at < text.length()) {
        value.append(escape());
      } else if (c != quote) {
        value.append(c);
      } else if (at < text.length() && text.charAt(at) == quote) {
        value.append(text.charAt(at++));
      } else {
        return value.toString();
      }
    }
    at = start;
    throw error("a quote is not closed");
  }

  private String escape() {
    Matcher code = CODE.matcher(text).region(at, text.length());
    if (code.lookingAt()) {
      at = code.end();
      String digits = code.group();
      return Character.toString(
          digits.startsWith("u")
              ? Integer.parseInt(digits.substring(1), 16)
              : Integer.parseInt(digits, 8));
    }
    char c = text.charAt(at++);
    return switch (c) {
      case '0' -> "\0";
      case 'b' -> "\b";
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'Z' -> "\032";
      case '%', '_' -> "\\" + c; // These keep their backslash for LIKE.
      default -> String.valueOf(c);
    };
  }

  int position() {
    return at;
  }

  TidelogException error(String cause) {
    return error(cause, at);
  }

  TidelogException error(String cause, int position) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "Cannot read the SQL '%s': %s at character %s. Write it as in Spark SQL, with text in single quotes and unusual column names in backticks."
            .formatted(
                text.length() > 200 ? text.substring(0, 200) + "..." : text, cause, position + 1));
  }

  static TidelogException unsupported(String what) {
    return new TidelogException(
        ErrorCode.UNSUPPORTED_FEATURE,
        "Tidelog cannot evaluate "
            + what
            + " as Spark does. Use another expression or another engine.");
  }
}
