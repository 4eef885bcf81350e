package dev.tidelog.internal.expression;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The errors for what a caller gave us, and for expressions that we cannot honour. */
public final class Refusals {
  private static final int MAX_DEPTH = 250;
  private static final int MAX_QUOTE = 200;

  private Refusals() {}

  /** Returns an {@code INVALID_INPUT} error. Each {@code %s} in the template takes an argument. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of every user.
  public static TidelogException invalid(String template, @Nullable Object... arguments) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT, String.format(Locale.ROOT, template, arguments));
  }

  /** Returns a value in quotes, cut to a length that suits a message. */
  public static String quote(@Nullable Object value) {
    String text =
        value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
    return "'" + (text.length() > MAX_QUOTE ? text.substring(0, MAX_QUOTE) + "..." : text) + "'";
  }

  public static TidelogException unsupported(String what) {
    return new TidelogException(
        ErrorCode.UNSUPPORTED_FEATURE,
        "Tidelog cannot evaluate "
            + what
            + " as Spark does. Use another expression or another engine.");
  }

  static void requireShallow(int depth) {
    if (depth > MAX_DEPTH) {
      throw invalid("The expression nests deeper than %s operators. Make it simpler.", MAX_DEPTH);
    }
  }
}
