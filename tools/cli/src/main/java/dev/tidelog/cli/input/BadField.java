package dev.tidelog.cli.input;

import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.cli.spelling.BadValue;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Refusal;
import dev.tidelog.error.TidelogException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value that could not be converted, with the path of its column. */
final class BadField extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Such values usually mean "missing", but only the user can say so. */
  private static final Pattern LIKE_NULL =
      Pattern.compile("#?n/?a|null|none|nil|\\\\N|-+|\\?|#.*[!?]", Pattern.CASE_INSENSITIVE);

  BadField(String path, @Nullable Object value, BadValue reason) {
    super(describe(path, value == null ? null : Scalars.text(value), reason), null, false, false);
  }

  static boolean looksLikeNull(String text) {
    return LIKE_NULL.matcher(text).matches();
  }

  private static String describe(String path, @Nullable String text, BadValue reason) {
    String subject = text == null ? "the value" : Printable.quoted(text);
    String hint =
        text != null && looksLikeNull(text)
            ? " If it means no value, pass --null " + subject + "."
            : "";
    return "column "
        + Printable.quoted(path)
        + ": "
        + subject
        + " "
        + reason.getMessage()
        + "."
        + hint;
  }

  TidelogException at(InputFile file, String place) {
    return Refusal.invalid(
        file.name() + ", " + place + ", " + getMessage() + " Nothing was committed.");
  }
}
