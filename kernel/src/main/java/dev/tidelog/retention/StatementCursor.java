package dev.tidelog.retention;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.Optional;
import java.util.function.IntPredicate;

/** A cursor over a statement. It looks no further than it is asked to, so any SQL is safe. */
final class StatementCursor {
  private static final int MAX_SHOWN = 40;

  private final String sql;
  private int position;

  StatementCursor(String sql) {
    this.sql = sql;
  }

  static String quoteName(String name) {
    return !name.isEmpty() && name.chars().allMatch(StatementCursor::isWordPart)
        ? name
        : '`' + name.replace("`", "``") + '`';
  }

  static String quoteText(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** Takes a keyword, in any letter case, or a symbol, if it comes next. */
  boolean accept(String token) {
    skipBlanks();
    int end = position + token.length();
    boolean found =
        sql.regionMatches(true, position, token, 0, token.length())
            && !(isWordPart(token.charAt(0)) && end < sql.length() && isWordPart(sql.charAt(end)));
    position = found ? end : position;
    return found;
  }

  void expect(String... tokens) {
    for (String token : tokens) {
      if (!accept(token)) {
        throw expected(token);
      }
    }
  }

  /** Takes a bare or backquoted name. */
  Optional<String> name() {
    return peek() == '`' ? quoted() : run(StatementCursor::isWordPart);
  }

  /** Takes a string in single or double quotes. */
  Optional<String> text() {
    return peek() == '\'' || peek() == '"' ? quoted() : Optional.empty();
  }

  /** Takes a whole number with its sign. */
  Optional<String> number() {
    return run(c -> c == '-' || (c >= '0' && c <= '9'));
  }

  Optional<String> letters() {
    return run(Character::isLetter);
  }

  boolean atEnd() {
    return peek() < 0;
  }

  TidelogException expected(String what) {
    String found =
        atEnd()
            ? "the statement ends"
            : "found: " + sql.substring(position, Math.min(sql.length(), position + MAX_SHOWN));
    return new TidelogException(
        ErrorCode.INVALID_POLICY,
        "Expected %s at character %s, but %s. Write %s"
            .formatted(what, position + 1, found, PolicyStatement.SYNTAX));
  }

  private int peek() {
    skipBlanks();
    return position < sql.length() ? sql.charAt(position) : -1;
  }

  private Optional<String> run(IntPredicate part) {
    skipBlanks();
    int start = position;
    while (position < sql.length() && part.test(sql.charAt(position))) {
      position++;
    }
    return position == start ? Optional.empty() : Optional.of(sql.substring(start, position));
  }

  private Optional<String> quoted() {
    char quote = sql.charAt(position);
    StringBuilder text = new StringBuilder();
    for (int i = position + 1; i < sql.length(); i++) {
      char c = sql.charAt(i);
      char next = i + 1 < sql.length() ? sql.charAt(i + 1) : 0;
      boolean backslash = c == '\\' && quote != '`' && (next == quote || next == '\\');
      if (backslash || (c == quote && next == quote)) {
        text.append(next);
        i++;
      } else if (c == quote) {
        position = i + 1;
        return Optional.of(text.toString());
      } else {
        text.append(c);
      }
    }
    return Optional.empty();
  }

  private void skipBlanks() {
    while (position < sql.length()) {
      if (Character.isWhitespace(sql.charAt(position))) {
        position++;
      } else if (sql.startsWith("--", position)) {
        int end = sql.indexOf('\n', position);
        position = end < 0 ? sql.length() : end;
      } else if (sql.startsWith("/*", position) && sql.indexOf("*/", position + 2) >= 0) {
        position = sql.indexOf("*/", position + 2) + 2;
      } else {
        return;
      }
    }
  }

  private static boolean isWordPart(int c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }
}
