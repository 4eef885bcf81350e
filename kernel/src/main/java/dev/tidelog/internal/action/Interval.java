package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Delta's spelling of a length of time, such as {@code interval 1 day 12 hours}. */
public final class Interval {
  private static final int MAX_LENGTH = 200;

  /** Keeps arithmetic on epoch milliseconds far from overflow. */
  private static final Duration LONGEST = Duration.ofDays(100_000_000);

  private static final Pattern PART =
      Pattern.compile("\\s*([+-]?)\\s*(\\d+\\.?\\d*|\\.\\d+)\\s+([a-z]+?)s?(?:\\s+|$)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "week",
          ChronoUnit.WEEKS,
          "day",
          ChronoUnit.DAYS,
          "hour",
          ChronoUnit.HOURS,
          "minute",
          ChronoUnit.MINUTES,
          "second",
          ChronoUnit.SECONDS,
          "millisecond",
          ChronoUnit.MILLIS,
          "microsecond",
          ChronoUnit.MICROS);

  private Interval() {}

  /** Parses an interval, or fails with {@code INVALID_INPUT}; {@code name} says whose it is. */
  public static Duration parse(String name, String text) {
    if (text.length() > MAX_LENGTH) {
      throw invalid(
          name, text.substring(0, 40) + "...", "it is longer than " + MAX_LENGTH + " characters");
    }
    String parts = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s+", "");
    Matcher part = PART.matcher(parts);
    BigDecimal seconds = BigDecimal.ZERO;
    int at = 0;
    do {
      if (!part.region(at, parts.length()).lookingAt()) {
        throw invalid(name, text, "it is not a list of numbers with units");
      }
      seconds = seconds.add(seconds(part, name, text));
      at = part.end();
    } while (at < parts.length());
    if (seconds.compareTo(BigDecimal.valueOf(LONGEST.toSeconds())) > 0) {
      throw invalid(name, text, "it is longer than " + LONGEST.toDays() + " days");
    }
    return Duration.ofSeconds(
        seconds.longValue(), seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
  }

  private static BigDecimal seconds(Matcher part, String name, String text) {
    BigDecimal count = new BigDecimal(part.group(2));
    ChronoUnit unit = UNITS.get(part.group(3));
    if (part.group(3).equals("month") || part.group(3).equals("year")) {
      if (count.signum() == 0) {
        return count;
      }
      throw invalid(name, text, "a month or a year has no fixed length");
    } else if (unit == null) {
      throw invalid(name, text, "'" + part.group(3) + "' is not a unit");
    } else if (part.group(1).equals("-")) {
      throw invalid(name, text, "it is negative");
    } else if (part.group(2).contains(".") && unit != ChronoUnit.SECONDS) {
      throw invalid(name, text, "only seconds can have a fraction");
    }
    return count.multiply(BigDecimal.valueOf(unit.getDuration().toNanos(), 9));
  }

  private static TidelogException invalid(String name, String text, String reason) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        name
            + " is '"
            + text
            + "', which is not a valid interval: "
            + reason
            + ". Set it in weeks, days, hours, minutes or seconds, such as 'interval 30 days'.");
  }
}
