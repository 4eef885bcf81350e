package dev.tidelog.cli.input;

import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.cli.spelling.BadValue;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Refusal;
import dev.tidelog.error.TidelogException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value that could not be converted, with the path of its column. */
final class BadField extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Such values usually mean "missing", but only the user can say so. */
  private static final Pattern LIKE_NULL =
      Pattern.compile("#?n/?a|null|none|nil|\\\\N|-+|\\?|#.*[!?]", Pattern.CASE_INSENSITIVE);

  private static final Pattern WITH_UNIT =
      Pattern.compile("-?(\\p{Sc}|[A-Z]{3}) ?-?[\\d.,]+|-?[\\d.,]+ ?([\\p{L}\\p{Sc}%°]{1,4})");

  BadField(String path, @Nullable Object value, BadValue reason) {
    super(describe(path, value == null ? null : Scalars.text(value), reason), null, false, false);
  }

  static boolean looksLikeNull(String text) {
    return LIKE_NULL.matcher(text).matches();
  }

  private static String describe(String path, @Nullable String text, BadValue reason) {
    String subject = text == null ? "the value" : Printable.quoted(text);
    String hint = text == null ? "" : hint(text);
    return "column "
        + Printable.quoted(path)
        + ": "
        + subject
        + " "
        + reason.getMessage()
        + "."
        + hint;
  }

  private static String hint(String text) {
    if (looksLikeNull(text)) {
      return " If it means no value, pass --null " + Printable.quoted(text) + ".";
    }
    return unitOf(text)
        .map(unit -> " If it has a unit, pass --unit " + Printable.quoted(unit) + ".")
        .orElse("");
  }

  /** What stands beside the number in a text such as $12 or 3 kg. */
  static Optional<String> unitOf(String text) {
    Matcher unit = WITH_UNIT.matcher(text);
    return unit.matches()
        ? Optional.of(Objects.requireNonNullElse(unit.group(1), unit.group(2)))
        : Optional.empty();
  }

  TidelogException atLine(InputFile file, long line) {
    return Refusal.invalid(
        "%s, line %d, %s Nothing was committed; --skip-line %d leaves the line out."
            .formatted(file.name(), line, getMessage(), line));
  }

  TidelogException atRow(InputFile file, long row) {
    return Refusal.invalid(
        "%s, row %d, %s Nothing was committed.".formatted(file.name(), row, getMessage()));
  }
}
