package dev.tidelog.internal.ingest.spelling;

import dev.tidelog.ingest.DecimalMark;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns a number as people write it into the form that Java's parsers read. */
public final class NumberText {
  /** Far above any real number, and short enough that arithmetic on it stays cheap. */
  private static final int MAX_LENGTH = 400;

  private static final int MAX_EXPONENT_DIGITS = 3;
  private static final String GROUPING_SPACES = " '\u2019";

  private NumberText() {}

  /**
   * The number as an optional minus, digits, and perhaps a point and an exponent; null if the text
   * is no number under this decimal mark.
   */
  public static @Nullable String plain(String text, DecimalMark mark) {
    if (isPlainInteger(text) || (mark == DecimalMark.POINT && isPlainDecimal(text))) {
      return text;
    }
    if (text.isEmpty() || text.length() > MAX_LENGTH) {
      return null;
    }
    String signed = withLeadingSign(asciiForms(text));
    StringBuilder plain = new StringBuilder(signed.length());
    int at = 0;
    if (signed.startsWith("-")) {
      plain.append('-');
      at++;
    } else if (signed.startsWith("+")) {
      at++;
    }
    int wholeStart = at;
    at = copyWholePart(signed, at, mark, plain);
    if (at < 0) {
      return null;
    }
    boolean hasDigits = at > wholeStart;
    if (at < signed.length() && signed.charAt(at) == (mark == DecimalMark.POINT ? '.' : ',')) {
      int end = endOfDigits(signed, at + 1);
      if (end == at + 1) {
        return null;
      }
      plain.append(hasDigits ? "." : "0.").append(signed, at + 1, end);
      hasDigits = true;
      at = end;
    }
    if (!hasDigits || (at < signed.length() && !isExponent(signed, at))) {
      return null;
    }
    return plain.append(signed, at, signed.length()).toString();
  }

  /** Whether the text is a number under either decimal mark. */
  public static boolean isNumber(String text) {
    return plain(text, DecimalMark.POINT) != null || plain(text, DecimalMark.COMMA) != null;
  }

  /** NaN or an infinity in any common spelling, or null for other text. */
  public static @Nullable Double nonFinite(String text) {
    if (text.length() > "-infinity".length()) {
      return null;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.valueOf(Double.NaN);
      case "inf", "+inf", "infinity", "+infinity", "∞" -> Double.valueOf(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity", "-∞" -> Double.valueOf(Double.NEGATIVE_INFINITY);
      default -> null;
    };
  }

  /** Whether the text is ASCII digits, perhaps after a minus. */
  public static boolean isPlainInteger(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int length = text.length();
    return length > start && length <= MAX_LENGTH && endOfDigits(text, start) == length;
  }

  private static boolean isPlainDecimal(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = endOfDigits(text, start);
    int length = text.length();
    return point > start
        && point + 1 < length
        && length <= MAX_LENGTH
        && text.charAt(point) == '.'
        && endOfDigits(text, point + 1) == length;
  }

  /** Copies the digits before the mark, and returns where they end, or -1 for a bad grouping. */
  private static int copyWholePart(String text, int start, DecimalMark mark, StringBuilder plain) {
    int at = endOfDigits(text, start);
    plain.append(text, start, at);
    if (at == start || at == text.length()) {
      return at;
    }
    char separator = text.charAt(at);
    if (separator != (mark == DecimalMark.POINT ? ',' : '.')
        && GROUPING_SPACES.indexOf(separator) < 0) {
      return at;
    }
    if (at - start > 3 || text.charAt(start) == '0') {
      return -1;
    }
    int group = 0;
    // Indian grouping has pairs before the last three digits: 12,34,567.
    boolean mayPair = separator == ',' && at - start <= 2;
    while (at < text.length() && text.charAt(at) == separator) {
      int end = endOfDigits(text, at + 1);
      mayPair &= group != 3;
      group = end - at - 1;
      if (group != 3 && !(mayPair && group == 2)) {
        return -1;
      }
      plain.append(text, at + 1, end);
      at = end;
    }
    return group == 3 ? at : -1;
  }

  private static boolean isExponent(String text, int at) {
    if (text.charAt(at) != 'e' && text.charAt(at) != 'E') {
      return false;
    }
    int start = text.startsWith("+", at + 1) || text.startsWith("-", at + 1) ? at + 2 : at + 1;
    int digits = endOfDigits(text, start) - start;
    return digits > 0 && digits <= MAX_EXPONENT_DIGITS && start + digits == text.length();
  }

  /** Accountants write a negative number as (12) or 12-. */
  private static String withLeadingSign(String text) {
    if (text.startsWith("(") && text.endsWith(")")) {
      return "-" + text.substring(1, text.length() - 1);
    }
    return text.endsWith("-") ? "-" + text.substring(0, text.length() - 1) : text;
  }

  /** Replaces full-width forms, no-break spaces and the typographic minus, and strips the ends. */
  static String asciiForms(String text) {
    char[] changed = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 0x80) {
        changed = changed == null ? text.toCharArray() : changed;
        changed[i] = asciiForm(c);
      }
    }
    return (changed == null ? text : new String(changed)).strip();
  }

  private static char asciiForm(char c) {
    if (c >= '\uFF01' && c <= '\uFF5E') {
      return (char) (c - '\uFF01' + '!');
    }
    if (c == '\u2212' || c == '\u2013') {
      return '-';
    }
    return Character.isSpaceChar(c) ? ' ' : c;
  }

  static int endOfDigits(String text, int start) {
    int at = start;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
