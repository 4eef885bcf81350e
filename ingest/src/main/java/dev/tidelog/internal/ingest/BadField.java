package dev.tidelog.internal.ingest;

import static dev.tidelog.ingest.Suggestion.Setting.NULL_TEXT;
import static dev.tidelog.ingest.Suggestion.Setting.SKIPPED_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.UNIT;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import dev.tidelog.ingest.InputException;
import dev.tidelog.ingest.Suggestion;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.spelling.BadValue;
import java.util.ArrayList;
import java.util.List;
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

  private final transient List<Suggestion> suggestions;

  BadField(String path, @Nullable Object value, BadValue reason) {
    this(path, value == null ? null : ScalarConverter.text(value), reason);
  }

  private BadField(String path, @Nullable String text, BadValue reason) {
    super(
        "column %s: %s %s."
            .formatted(
                quoted(path), text == null ? "the value" : quoted(text), reason.getMessage()),
        null,
        false,
        false);
    suggestions = new ArrayList<>(reason.suggestions());
    if (text != null && looksLikeNull(text)) {
      suggestions.add(NULL_TEXT.suggest(text));
    } else if (text != null) {
      unitOf(text).map(UNIT::suggest).ifPresent(suggestions::add);
    }
  }

  static boolean looksLikeNull(String text) {
    return LIKE_NULL.matcher(text).matches();
  }

  /** What stands beside the number in a text such as $12 or 3 kg. */
  static Optional<String> unitOf(String text) {
    Matcher unit = WITH_UNIT.matcher(text);
    return unit.matches()
        ? Optional.of(Objects.requireNonNullElse(unit.group(1), unit.group(2)))
        : Optional.empty();
  }

  InputException atLine(InputFile file, long line) {
    suggestions.add(SKIPPED_LINE.suggest(line));
    return at(file, "line " + line);
  }

  InputException at(InputFile file, String place) {
    return new InputException(
        "%s, %s, %s Nothing was committed.".formatted(file.name(), place, getMessage()),
        suggestions,
        null);
  }
}
