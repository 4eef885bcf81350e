package dev.tidelog.internal.ingest.spelling;

import dev.tidelog.ingest.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them: 2024-01-31, 31.01.2024, Jan 31, 2024 8:00 PM. */
public final class DateText {
  private static final int MAX_LENGTH = 80;
  private static final int MIN_LENGTH = "1/1/24".length();

  private static final Pattern TIME =
      Pattern.compile(
          "(?:T|,? +(?:at )?)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d+))?)? ?(?:([AP])\\.?M\\.?)?"
              + " ?(?:(?:Z|UTC|GMT)?([+-]\\d\\d?(?::?\\d\\d){0,2})(?: UTC)?|(Z|UTC|GMT))?$",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern DIGITS =
      Pattern.compile("(\\d{1,4})([-/.]) ?(\\d\\d?)\\2 ?(\\d{1,4})\\.?");
  private static final Pattern IDEOGRAPHS =
      Pattern.compile("(\\d{4})[年년] ?(\\d\\d?)[月월] ?(\\d\\d?)[日일]");
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? )?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
  private static final List<Pattern> NAMED_MONTH =
      Stream.of(
              WEEKDAY + DAY + "[-/ ]?" + MONTH + ",?[-/ ]?" + YEAR,
              WEEKDAY + MONTH + "[-/ ]" + DAY + "(?:, ?|[-/ ])" + YEAR,
              "(?<year>\\d{4})[-/ ]" + MONTH + "[-/ ]" + DAY)
          .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
          .toList();

  private DateText() {}

  /**
   * The moment, or null if the text is no date in this order. A four-digit year in front or a
   * month's name needs no order, and overrides it.
   */
  public static @Nullable Moment parse(String written, DateOrder order) {
    if (written.length() < MIN_LENGTH || written.length() > MAX_LENGTH) {
      return null;
    }
    try {
      Moment iso = iso(written);
      return iso != null ? iso : loose(NumberText.asciiForms(written), order);
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  /** Whether the text starts with a four-digit year, so that no order applies to it. */
  public static boolean startsWithYear(String text) {
    return NumberText.endOfDigits(text, 0) == 4;
  }

  /** Whether the text starts as 31/01/24 does, where any of the three parts could be the year. */
  static boolean hasShortYear(String text) {
    Matcher parts = DIGITS.matcher(text);
    return parts.lookingAt() && parts.group(1).length() < 4 && parts.group(4).length() < 4;
  }

  /** Nearly every date is plain ISO 8601, which is read here without regular expressions. */
  private static @Nullable Moment iso(String text) {
    if (!fits(text, 0, "0000-00-00")) {
      return null;
    }
    LocalDate date = LocalDate.of(number(text, 0, 4), number(text, 5, 7), number(text, 8, 10));
    if (text.length() == 10) {
      return new Moment(date, null, null);
    }
    if ((text.charAt(10) != 'T' && text.charAt(10) != ' ') || !fits(text, 11, "00:00:00")) {
      return null;
    }
    int end = text.startsWith(".", 19) ? NumberText.endOfDigits(text, 20) : 19;
    boolean utc = text.startsWith("Z", end);
    if (text.length() != (utc ? end + 1 : end) || end == 20) {
      return null;
    }
    int nanos = end == 19 ? 0 : nanos(text.substring(20, end));
    LocalTime time =
        LocalTime.of(number(text, 11, 13), number(text, 14, 16), number(text, 17, 19), nanos);
    return new Moment(date, time, utc ? ZoneOffset.UTC : null);
  }

  private static @Nullable Moment loose(String text, DateOrder order) {
    Matcher time = TIME.matcher(text);
    boolean hasTime = text.indexOf(':') > 0 && time.find();
    LocalDate date = date(hasTime ? text.substring(0, time.start()) : text, order);
    if (date == null) {
      return null;
    }
    return hasTime ? new Moment(date, timeOfDay(time), offset(time)) : new Moment(date, null, null);
  }

  private static @Nullable LocalDate date(String text, DateOrder order) {
    Matcher digits = DIGITS.matcher(text);
    if (digits.matches()) {
      String first = digits.group(1);
      String second = digits.group(3);
      String third = digits.group(4);
      return switch (first.length() == 4 ? DateOrder.YMD : order) {
        case YMD -> date(first, Integer.parseInt(second), third);
        case DMY -> date(third, Integer.parseInt(second), first);
        case MDY -> date(third, Integer.parseInt(first), second);
      };
    }
    for (Pattern pattern : NAMED_MONTH) {
      Matcher named = pattern.matcher(text);
      if (named.matches()) {
        return date(named.group("year"), month(named.group("month")), named.group("day"));
      }
    }
    Matcher marked = IDEOGRAPHS.matcher(text);
    return marked.matches()
        ? date(marked.group(1), Integer.parseInt(marked.group(2)), marked.group(3))
        : null;
  }

  private static @Nullable LocalDate date(String yearText, int month, String dayText) {
    int year = Integer.parseInt(yearText);
    int day = Integer.parseInt(dayText);
    if (yearText.length() == 2) {
      // As POSIX has it: 69 to 99 are in the last century.
      year += year < 69 ? 2000 : 1900;
    }
    boolean possible = yearText.length() % 2 == 0 && month >= 1 && month <= 12 && day <= 31;
    return possible ? LocalDate.of(year, month, day) : null;
  }

  private static int month(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(upper)) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static LocalTime timeOfDay(Matcher time) {
    int hour = Integer.parseInt(time.group(1));
    String half = time.group(5);
    if (half != null) {
      ChronoField.CLOCK_HOUR_OF_AMPM.checkValidValue(hour);
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    int second = time.group(3) == null ? 0 : Integer.parseInt(time.group(3));
    int nanos = time.group(4) == null ? 0 : nanos(time.group(4));
    return LocalTime.of(hour, Integer.parseInt(time.group(2)), second, nanos);
  }

  private static @Nullable ZoneOffset offset(Matcher time) {
    String offset = time.group(6);
    if (offset == null) {
      return time.group(7) == null ? null : ZoneOffset.UTC;
    }
    return ZoneOffset.of(
        offset.indexOf(':') == 2 ? offset.charAt(0) + "0" + offset.substring(1) : offset);
  }

  private static int nanos(String fraction) {
    return number(fraction + "00000000", 0, 9);
  }

  private static int number(String text, int start, int end) {
    return Integer.parseInt(text, start, end, 10);
  }

  /** Whether the text has this shape at the offset, where 0 stands for any digit. */
  private static boolean fits(String text, int offset, String shape) {
    if (text.length() < offset + shape.length()) {
      return false;
    }
    for (int i = 0; i < shape.length(); i++) {
      char c = text.charAt(offset + i);
      if (shape.charAt(i) == '0' ? c < '0' || c > '9' : c != shape.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
