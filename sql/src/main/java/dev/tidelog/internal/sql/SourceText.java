package dev.tidelog.internal.sql;

import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.misc.Interval;

/**
 * The text as the lexer reads it. ANTLR's lexer is fast only on ASCII, so every other character is
 * shown as one of its class: a blank, a part of a word, or neither. Tokens keep the true text, and
 * their offsets are those of the string.
 */
final class SourceText implements CharStream {
  private final String text;
  private int index;

  SourceText(String text) {
    this.text = text;
  }

  @Override
  public int LA(int distance) {
    int at = index + (distance < 0 ? distance : distance - 1);
    if (at < 0 || at >= text.length()) {
      return EOF;
    }
    char c = text.charAt(at);
    if (c < 128) {
      return c;
    }
    int whole = Character.isLowSurrogate(c) ? text.codePointBefore(at + 1) : text.codePointAt(at);
    return switch (Character.getType(whole)) {
      case Character.SPACE_SEPARATOR, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
          ' ';
      case Character.NON_SPACING_MARK,
          Character.ENCLOSING_MARK,
          Character.COMBINING_SPACING_MARK,
          Character.LETTER_NUMBER,
          Character.OTHER_NUMBER ->
          '_';
      default -> Character.isLetterOrDigit(whole) ? '_' : '?';
    };
  }

  @Override
  public String getText(Interval interval) {
    return text.substring(interval.a, Math.min(interval.b + 1, text.length()));
  }

  @Override
  public void consume() {
    index++;
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public void seek(int offset) {
    index = offset;
  }

  @Override
  public int size() {
    return text.length();
  }

  @Override
  public int mark() {
    return -1;
  }

  @Override
  public void release(int marker) {}

  @Override
  public String getSourceName() {
    return UNKNOWN_SOURCE_NAME;
  }
}
