package dev.tidelog.cli.output;

import dev.tidelog.cli.text.Printable;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches CSV cells for text that a spreadsheet would run as a formula. */
final class Formulas {
  private static final int MAX_SHOWN = 40;

  private final boolean keepsAsText;
  private @Nullable String firstLive;

  private Formulas(boolean keepsAsText) {
    this.keepsAsText = keepsAsText;
  }

  /** Leaves every cell exact, and remembers the first formula for a warning. */
  static Formulas leftLive() {
    return new Formulas(false);
  }

  /** Puts an apostrophe before each formula. */
  static Formulas keptAsText() {
    return new Formulas(true);
  }

  /**
   * A negative number is no formula, and JSON starts with a bracket or a quote. Base64 may start
   * with +.
   */
  static boolean mayBeIn(DataType type) {
    return type == PrimitiveType.STRING || type == PrimitiveType.BINARY;
  }

  /** Returns what to write for a text. */
  @Nullable String cell(@Nullable String text) {
    if (text == null || !isFormula(text)) {
      return text;
    } else if (keepsAsText) {
      return "'" + text;
    }
    firstLive = firstLive == null ? text : firstLive;
    return text;
  }

  /**
   * A spreadsheet may also split at semicolons and tabs, which would start a cell inside a text.
   */
  boolean needsQuotes(String text) {
    return keepsAsText && (text.indexOf(';') >= 0 || text.indexOf('\t') >= 0);
  }

  Optional<String> warning() {
    return Optional.ofNullable(firstLive)
        .map(
            text ->
                "a spreadsheet would run text such as "
                    + Printable.quoted(Printable.shortened(text, MAX_SHOWN))
                    + " as a formula. To open this CSV in one, pass --spreadsheet.");
  }

  /** Spreadsheets may drop white space before they look at the first character. */
  private static boolean isFormula(String text) {
    String start = text.stripLeading();
    return !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
  }
}
