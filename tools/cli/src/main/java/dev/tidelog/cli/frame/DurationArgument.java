package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.Printable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads a DURATION argument: 90s, 1h30m, 7d, or a Delta interval such as "interval 2 weeks". */
final class DurationArgument {
  private static final Pattern PART =
      Pattern.compile("\\s*(\\d{1,15}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");
  private static final Duration LONGEST = Duration.ofDays(365L * 10_000);

  private DurationArgument() {}

  static Duration parse(String text) {
    String parts = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s+", "");
    Matcher part = PART.matcher(parts);
    BigDecimal seconds = BigDecimal.ZERO;
    int at = 0;
    do {
      if (!part.region(at, parts.length()).lookingAt()) {
        throw invalid(text, "it needs a number and a unit");
      }
      BigDecimal unit = BigDecimal.valueOf(unit(part.group(2), text).getDuration().toNanos(), 9);
      seconds = seconds.add(new BigDecimal(part.group(1)).multiply(unit));
      at = part.end();
    } while (at < parts.length());
    if (seconds.compareTo(BigDecimal.valueOf(LONGEST.toSeconds())) > 0) {
      throw invalid(text, "it is longer than 10,000 years");
    }
    return Duration.ofSeconds(
        seconds.longValue(), seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
  }

  private static ChronoUnit unit(String name, String text) {
    return switch (name) {
      case "us", "microsecond", "microseconds" -> ChronoUnit.MICROS;
      case "ms", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
      case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
      case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
      case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
      case "d", "day", "days" -> ChronoUnit.DAYS;
      case "w", "week", "weeks" -> ChronoUnit.WEEKS;
      case "mo", "month", "months", "y", "year", "years" ->
          throw invalid(text, "a month or a year has no fixed length");
      default -> throw invalid(text, Printable.quoted(name) + " is not a unit");
    };
  }

  private static TypeConversionException invalid(String text, String reason) {
    return new TypeConversionException(
        Printable.quoted(text)
            + " is not a duration: "
            + reason
            + ". Write 90s, 15m, 36h, 7d or 'interval 2 weeks'.");
  }
}
