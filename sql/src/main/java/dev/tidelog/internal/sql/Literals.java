package dev.tidelog.internal.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of number and string tokens, as Spark reads them. */
final class Literals {
  private static final int MAX_DIGITS = 400;
  private static final Pattern CHARACTER_CODE = Pattern.compile("u\\p{XDigit}{4}|[01][0-7]{2}");

  private Literals() {}

  /**
   * Returns a number of the type that its suffix or its size gives it, or throws {@link
   * NumberFormatException}.
   */
  static Number number(String token) {
    int end = token.length();
    while (Character.isLetter(token.charAt(end - 1))) {
      end--;
    }
    if (end > MAX_DIGITS) {
      throw new NumberFormatException();
    }
    String digits = token.substring(0, end).toLowerCase(Locale.ROOT);
    return switch (token.substring(end).toLowerCase(Locale.ROOT)) {
      case "y" -> Byte.valueOf(digits);
      case "s" -> Short.valueOf(digits);
      case "l" -> Long.valueOf(digits);
      case "f" -> Float.valueOf(digits);
      case "d" -> Double.valueOf(digits);
      case "bd" -> new BigDecimal(digits);
      default -> withoutSuffix(digits);
    };
  }

  private static Number withoutSuffix(String digits) {
    if (digits.contains("e")) {
      return Double.valueOf(digits);
    } else if (digits.contains(".")) {
      return new BigDecimal(digits);
    }
    BigInteger whole = new BigInteger(digits);
    if (whole.bitLength() < Integer.SIZE) {
      return whole.intValue();
    }
    return whole.bitLength() < Long.SIZE ? Long.valueOf(whole.longValue()) : new BigDecimal(whole);
  }

  /** Takes the quotes off text in which only a doubled quote is special. */
  static String unquoted(String token) {
    String quote = token.substring(0, 1);
    return token.substring(1, token.length() - 1).replace(quote + quote, quote);
  }

  /** Takes the quotes off a string, and reads its backslash escapes. */
  static String unescaped(String token) {
    StringBuilder value = new StringBuilder();
    int end = token.length() - 1;
    for (int at = 1; at < end; at++) {
      char c = token.charAt(at);
      if (c != '\\') {
        value.append(c);
        at += c == token.charAt(0) ? 1 : 0;
        continue;
      }
      Matcher code = CHARACTER_CODE.matcher(token).region(at + 1, end);
      if (code.lookingAt()) {
        String digits = code.group();
        value.appendCodePoint(
            digits.startsWith("u")
                ? Integer.parseInt(digits.substring(1), 16)
                : Integer.parseInt(digits, 8));
        at += digits.length();
      } else {
        value.append(escaped(token.charAt(++at)));
      }
    }
    return value.toString();
  }

  private static String escaped(char c) {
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

  /** Takes the quotes off a string in which a backslash escapes only the quote and itself. */
  static String policyText(String token) {
    char quote = token.charAt(0);
    return token
        .substring(1, token.length() - 1)
        .replaceAll("[\\\\" + quote + "](" + quote + ")|\\\\(\\\\)", "$1$2");
  }
}
