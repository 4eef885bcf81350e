package dev.tidelog.internal.retention;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.retention.Span.Length;
import dev.tidelog.retention.Granularity;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pattern such as {@code MM-dd-yyyy}, known to name exactly one stretch of the calendar. */
final class LabelPattern {
  private static final int MAX_LENGTH = 200;
  private static final Pattern YEAR = Pattern.compile("(?<![yu])([yu]{2}|[yu]{4})(?![yu])");
  private static final Pattern UNSUPPORTED =
      Pattern.compile("[a-zA-Z\\[\\]&&[^yuQqMLdDEHkhKamsS]]");
  private static final LocalDateTime SAMPLE = LocalDateTime.of(2024, 11, 23, 21, 45, 56);

  private final String text;
  private final Length length;
  private final DateTimeFormatter format;

  /** Fails with {@code INVALID_POLICY} unless the pattern can name a period. */
  LabelPattern(String text) {
    this.text = text;
    if (text.length() > MAX_LENGTH) {
      throw StoredPolicy.invalid(
          "The pattern is longer than " + MAX_LENGTH + " characters. Shorten it.");
    }
    String letters = text.replaceAll("'[^']*'", " ");
    this.length = lengthOf(letters);
    try {
      this.format = formatter(letters);
      LocalDateTime.parse(format.format(SAMPLE), format);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw invalid("cannot be read back (" + e.getMessage() + ")");
    }
  }

  static LabelPattern of(Granularity granularity) {
    return new LabelPattern(
        switch (granularity) {
          case HOUR -> "yyyy-MM-dd-HH";
          case DAY -> "yyyy-MM-dd";
          case MONTH -> "yyyy-MM";
          case YEAR -> "yyyy";
        });
  }

  Length length() {
    return length;
  }

  Optional<Span> parse(String label) {
    try {
      LocalDateTime start = LocalDateTime.parse(label, format);
      // A sign and more digits would make a year of any number.
      return start.getYear() < 0 || start.getYear() > 9999
          ? Optional.empty()
          : Optional.of(new Span(start, length));
    } catch (DateTimeException unreadable) {
      return Optional.empty();
    }
  }

  /** Tells whether a label is spelt in this pattern, whether or not the calendar has that date. */
  boolean hasForm(String label) {
    ParsePosition position = new ParsePosition(0);
    try {
      return format.parseUnresolved(label, position) != null
          && position.getIndex() == label.length();
    } catch (DateTimeException unreadable) {
      return false;
    }
  }

  @Override
  public String toString() {
    return text;
  }

  private Length lengthOf(String letters) {
    Matcher unsupported = UNSUPPORTED.matcher(letters);
    if (unsupported.find()) {
      String letter = unsupported.group();
      throw invalid(
          letter.equals("Y")
              ? "has Y, the week-based year, where y is the calendar's"
              : "has " + letter + ", which is no part of a date or time; put plain text in quotes");
    }
    boolean month = has(letters, "ML");
    boolean day = has(letters, "dD");
    boolean hour = has(letters, "HkhK");
    boolean minute = has(letters, "m");
    boolean second = has(letters, "s");
    require(YEAR.matcher(letters).find(), "has no year (yyyy or yy)");
    require(!minute || hour, "has m, the minute, and no hour; the month is M");
    require(!has(letters, "d") || month, "has a day and no month");
    require(!has(letters, "D") || !month, "has D, the day of the year; the day of the month is d");
    require(day || !(hour || has(letters, "E")), "has an hour or a weekday and no day");
    require(has(letters, "hK") == has(letters, "a"), "needs both h and a, or else H, for the hour");
    require((!second || minute) && (!has(letters, "S") || second), "skips the minute or second");
    if (hour) {
      return second ? Length.SECOND : minute ? Length.MINUTE : Length.HOUR;
    }
    if (day || month) {
      return day ? Length.DAY : Length.MONTH;
    }
    return has(letters, "Qq") ? Length.QUARTER : Length.YEAR;
  }

  private DateTimeFormatter formatter(String letters) {
    DateTimeFormatterBuilder builder =
        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(text);
    if (has(letters, "y")) {
      builder.parseDefaulting(ChronoField.ERA, 1);
    }
    switch (length) {
      case YEAR -> builder.parseDefaulting(ChronoField.DAY_OF_YEAR, 1);
      case QUARTER -> builder.parseDefaulting(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
      default -> {}
    }
    if (!has(letters, "HkhK")) {
      builder.parseDefaulting(ChronoField.HOUR_OF_DAY, 0);
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  private static boolean has(String letters, String anyOf) {
    return anyOf.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw invalid(otherwise);
    }
  }

  private TidelogException invalid(String why) {
    return StoredPolicy.invalid(
        "The pattern '%s' cannot name a period: it %s. Write one such as 'yyyy-MM-dd'."
            .formatted(text, why));
  }
}
