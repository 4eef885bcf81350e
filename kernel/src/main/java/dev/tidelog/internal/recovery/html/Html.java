package dev.tidelog.internal.recovery.html;

import java.util.Locale;

/** The one way in which text gets into a page. */
final class Html {
  private Html() {}

  /** Escapes markup, and shows the characters that would hide or reorder text as their numbers. */
  static String text(Object value) {
    StringBuilder out = new StringBuilder();
    value.toString().codePoints().forEach(point -> append(out, point));
    return out.toString();
  }

  private static void append(StringBuilder out, int point) {
    int type = Character.getType(point);
    if (type == Character.CONTROL || type == Character.FORMAT || type == Character.SURROGATE) {
      out.append(String.format(Locale.ROOT, "\\u%04x", point));
    } else if ("<>&\"'".indexOf(point) >= 0) {
      out.append("&#").append(point).append(';');
    } else {
      out.appendCodePoint(point);
    }
  }
}
