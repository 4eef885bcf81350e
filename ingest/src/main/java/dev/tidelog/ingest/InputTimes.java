package dev.tidelog.ingest;

import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.DateText;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** Reads a single time with the spellings that a file's times may have. */
public final class InputTimes {
  private InputTimes() {}

  /**
   * Reads a date that starts with its four-digit year, perhaps with a time of day and an offset.
   * Returns empty for any other text.
   *
   * @throws InputException if there is no offset, and the zone's clocks skipped or repeated the
   *     time
   */
  public static Optional<Instant> parse(String text, ZoneId zone) {
    try {
      return Optional.ofNullable(
              DateText.startsWithYear(text) ? DateText.parse(text, DateOrder.YMD) : null)
          .map(moment -> moment.toInstant(zone));
    } catch (BadValue reason) {
      throw new InputException(
          BadValue.quoted(text) + " " + reason.getMessage() + ".", reason.suggestions(), null);
    }
  }
}
