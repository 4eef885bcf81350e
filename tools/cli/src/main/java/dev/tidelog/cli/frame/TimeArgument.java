package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.ingest.InputException;
import dev.tidelog.ingest.InputTimes;
import java.math.BigInteger;
import java.time.Clock;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/**
 * Reads a TIME argument: ISO 8601, a date, epoch milliseconds, "3h ago" or "last Tuesday 09:00".
 */
final class TimeArgument {
  /** March 1973. A smaller number is far more likely to be seconds, a version or 20250601. */
  private static final BigInteger EARLIEST_MILLIS = BigInteger.valueOf(100_000_000_000L);

  /** The end of the year 9999. A larger number is microseconds or nanoseconds. */
  private static final BigInteger LATEST_MILLIS = BigInteger.valueOf(253_402_300_799_999L);

  private static final Pattern BASIC_FORM =
      Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)");
  private static final Pattern HOUR_ONLY = Pattern.compile("^(.{10}[T ]\\d\\d)(?=$|[Z+-])");

  private static final Pattern NAMED_DAY =
      Pattern.compile(
          "(today|yesterday|last ((?:mon|tues|wednes|thurs|fri|satur|sun)day))\\b",
          Pattern.CASE_INSENSITIVE);

  /** Matches a zone by its region id alone, since an abbreviation such as CST is ambiguous. */
  private static final Pattern REGION = Pattern.compile(" ([A-Za-z]+/[\\w/+-]+)$");

  private TimeArgument() {}

  static Instant parse(String option, String argument, ZoneId zone, Clock clock) {
    String text = argument.strip();
    String lower = text.toLowerCase(Locale.ROOT);
    if (lower.equals("now")) {
      return clock.instant();
    }
    if (text.matches("-?\\d{1,400}")) {
      return epochMillis(option, text);
    }
    try {
      return lower.endsWith(" ago")
          ? clock
              .instant()
              .minus(DurationArgument.parse(text.substring(0, text.length() - " ago".length())))
          : calendarTime(option, text, zone, clock);
    } catch (TypeConversionException e) {
      throw new UsageException(option + ": " + e.getMessage());
    } catch (InputException e) {
      throw new InputException(option + " " + e.getMessage(), e.suggestions(), e);
    }
  }

  private static Instant calendarTime(String option, String text, ZoneId byDefault, Clock clock) {
    Matcher region = REGION.matcher(text);
    ZoneId zone = region.find() ? ZoneArgument.parse(region.group(1)) : byDefault;
    String extended = withDate(region.replaceFirst(""), LocalDate.ofInstant(clock.instant(), zone));
    extended = BASIC_FORM.matcher(extended).replaceFirst("$1-$2-$3T$4:$5:$6");
    extended = HOUR_ONLY.matcher(extended).replaceFirst("$1:00");
    Optional<Instant> time = InputTimes.parse(extended, zone);
    if (time.isEmpty()) {
      throw new UsageException(
          option
              + " "
              + Printable.quoted(text)
              + " is not a time. Write 2025-06-01, '2025-06-01 09:00', 2025-06-01T09:00:00+02:00, epoch milliseconds, '3h ago' or 'last Tuesday 09:00'.");
    }
    return time.get();
  }

  /** Puts the date in place of a day's name. "Last Tuesday" is never today. */
  private static String withDate(String text, LocalDate today) {
    Matcher named = NAMED_DAY.matcher(text);
    if (!named.lookingAt()) {
      return text;
    }
    String weekday = named.group(2);
    LocalDate day =
        weekday != null
            ? today.with(
                TemporalAdjusters.previous(DayOfWeek.valueOf(weekday.toUpperCase(Locale.ROOT))))
            : today.minusDays(named.group(1).equalsIgnoreCase("today") ? 0 : 1);
    return day + text.substring(named.end());
  }

  private static Instant epochMillis(String option, String text) {
    BigInteger millis = new BigInteger(text);
    if (millis.compareTo(EARLIEST_MILLIS) < 0 || millis.compareTo(LATEST_MILLIS) > 0) {
      throw CommandErrors.invalid(
          option
              + " "
              + text
              + " is ambiguous: as epoch milliseconds it is not a plausible date."
              + " Write milliseconds (13 digits) or a time such as 2025-06-01T09:00:00Z; a version goes with --version.");
    }
    return Instant.ofEpochMilli(millis.longValueExact());
  }
}
