package dev.tidelog.cli.frame;

import dev.tidelog.cli.spelling.BadValue;
import dev.tidelog.cli.spelling.DateOrder;
import dev.tidelog.cli.spelling.DateText;
import dev.tidelog.cli.spelling.Moment;
import dev.tidelog.cli.spelling.NumberText;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Refusal;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads a TIME argument: ISO 8601, a date, epoch milliseconds, "now" or "3h ago". */
final class TimeText {
  /** March 1973. A smaller number is far more likely to be seconds, a version or 20250601. */
  private static final BigInteger EARLIEST_MILLIS = BigInteger.valueOf(100_000_000_000L);

  /** The end of the year 9999. A larger number is microseconds or nanoseconds. */
  private static final BigInteger LATEST_MILLIS = BigInteger.valueOf(253_402_300_799_999L);

  private static final Pattern BASIC_FORM =
      Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)");
  private static final Pattern HOUR_ONLY = Pattern.compile("^(.{10}[T ]\\d\\d)(?=$|[Z+-])");

  private TimeText() {}

  static Instant parse(String option, String argument, ZoneId zone, Clock clock) {
    String text = argument.strip();
    String lower = text.toLowerCase(Locale.ROOT);
    if (lower.equals("now")) {
      return clock.instant();
    }
    if (NumberText.isPlainInteger(text)) {
      return epochMillis(option, text);
    }
    try {
      return lower.endsWith(" ago")
          ? clock
              .instant()
              .minus(DurationText.parse(text.substring(0, text.length() - " ago".length())))
          : moment(option, text).toInstant(zone);
    } catch (TypeConversionException e) {
      throw new UsageException(option + ": " + e.getMessage());
    } catch (BadValue e) {
      throw Refusal.invalid(option + " " + Printable.quoted(text) + " " + e.getMessage() + ".");
    }
  }

  private static Moment moment(String option, String text) {
    String extended = BASIC_FORM.matcher(text).replaceFirst("$1-$2-$3T$4:$5:$6");
    extended = HOUR_ONLY.matcher(extended).replaceFirst("$1:00");
    Moment moment =
        DateText.startsWithYear(extended) ? DateText.parse(extended, DateOrder.YMD) : null;
    if (moment == null) {
      throw new UsageException(
          option
              + " "
              + Printable.quoted(text)
              + " is not a time. Write 2025-06-01, '2025-06-01 09:00', 2025-06-01T09:00:00+02:00, epoch milliseconds or '3h ago'.");
    }
    return moment;
  }

  private static Instant epochMillis(String option, String text) {
    BigInteger millis = new BigInteger(text);
    if (millis.compareTo(EARLIEST_MILLIS) < 0 || millis.compareTo(LATEST_MILLIS) > 0) {
      throw Refusal.invalid(
          option
              + " "
              + text
              + " is ambiguous: as epoch milliseconds it is not a plausible date."
              + " Write milliseconds (13 digits) or a time such as 2025-06-01T09:00:00Z; a version goes with --version.");
    }
    return Instant.ofEpochMilli(millis.longValueExact());
  }
}
