package dev.tidelog.history;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * One entry of a table's history.
 *
 * @param operation what its writer called it, such as {@code WRITE}, or "" if it did not say
 * @param parameters the operation's parameters; values that are not strings appear as JSON
 * @param metrics the operation's counts, such as {@code numOutputRows}
 */
public record Commit(
    long version,
    Instant timestamp,
    TimestampSource timestampSource,
    String operation,
    Map<String, String> parameters,
    Map<String, String> metrics) {
  /**
   * Returns the note that the writer gave the commit. It is also the parameter {@code
   * userMetadata}.
   */
  public Optional<String> userMetadata() {
    return Optional.ofNullable(parameters.get("userMetadata"));
  }
}
