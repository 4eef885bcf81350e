package dev.tidelog.ingest;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file that cannot be loaded as it is. The code is {@code INVALID_INPUT}. */
public final class InputException extends TidelogException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable List<Suggestion> suggestions;

  /** Creates a refusal whose message names the file, the cause and the remedy. */
  public InputException(String message, List<Suggestion> suggestions, @Nullable Throwable cause) {
    super(ErrorCode.INVALID_INPUT, message, cause);
    this.suggestions = List.copyOf(suggestions);
  }

  /** Returns the settings that may let the file load. They are not serialized. */
  public List<Suggestion> suggestions() {
    return Objects.requireNonNullElse(suggestions, List.of());
  }
}
