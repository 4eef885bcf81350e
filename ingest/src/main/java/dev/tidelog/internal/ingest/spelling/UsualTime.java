package dev.tidelog.internal.ingest.spelling;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads ISO 8601 dates and times from bytes, and holds the last one: 2024-01-31, and then perhaps
 * T08:00:00.5 and Z, +01 or +01:00. What it takes, {@link DateText} reads alike in any order. It
 * belongs to one thread.
 */
public final class UsualTime {
  private static final int DATE_LENGTH = "2024-01-31".length();
  private static final int TIME_LENGTH = "2024-01-31T08:00:00".length();
  private static final long MICROS = 1_000_000;
  private static final int MAX_OFFSET_HOURS = 17;
  private static final long MIDNIGHT = Words.at("00:00:00".getBytes(US_ASCII), 0);
  private static final long COLONS = 0x0000ff0000ff0000L;

  private final byte[] bytes;

  /** Where the last valid date starts. Neighbouring rows often have the same one. */
  private int lastDate = -1;

  private long epochDay;
  private long microOfDay;
  private boolean hasTime;
  private boolean hasOffset;
  private int offsetSeconds;

  /** Each text must be followed by at least a word of the array. */
  public UsualTime(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Returns whether the text has this form, and names a day and a time that exist. */
  public boolean read(int start, int end) {
    hasTime = end - start > DATE_LENGTH;
    hasOffset = false;
    offsetSeconds = 0;
    microOfDay = 0;
    return end - start >= DATE_LENGTH
        && (repeatsDate(start) || readDate(start))
        && (!hasTime || (end - start >= TIME_LENGTH && readTime(start + DATE_LENGTH, end)));
  }

  private boolean repeatsDate(int at) {
    return lastDate >= 0
        && Words.at(bytes, at) == Words.at(bytes, lastDate)
        && bytes[at + 8] == bytes[lastDate + 8]
        && bytes[at + 9] == bytes[lastDate + 9];
  }

  private boolean readDate(int at) {
    int century = pair(at);
    int years = pair(at + 2);
    int month = pair(at + 5);
    int day = pair(at + 8);
    if ((century | years | month | day) < 0 || bytes[at + 4] != '-' || bytes[at + 7] != '-') {
      return false;
    }
    int year = century * 100 + years;
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    epochDay = LocalDate.of(year, month, day).toEpochDay();
    lastDate = at;
    return true;
  }

  private boolean readTime(int start, int end) {
    long values = Words.at(bytes, start + 1) ^ MIDNIGHT;
    long pairs = values * 10 + (values >>> Byte.SIZE);
    int hour = (int) pairs & 0xff;
    int minute = (int) (pairs >>> 24) & 0xff;
    int second = (int) (pairs >>> 48) & 0xff;
    if ((bytes[start] != 'T' && bytes[start] != ' ')
        || (Words.aboveNine(values) | (values & COLONS)) != 0
        || hour > 23
        || minute > 59
        || second > 59) {
      return false;
    }
    int at = start + 9;
    int fraction = 0;
    int places = 0;
    if (at < end && bytes[at] == '.') {
      for (at++; at < end && places < 9 && bytes[at] >= '0' && bytes[at] <= '9'; at++, places++) {
        fraction = places < 6 ? fraction * 10 + bytes[at] - '0' : fraction;
      }
      if (places == 0) {
        return false;
      }
      for (; places < 6; places++) {
        fraction *= 10;
      }
    }
    microOfDay = ((hour * 60L + minute) * 60 + second) * MICROS + fraction;
    hasOffset = at < end;
    return !hasOffset || (bytes[at] == 'Z' ? at + 1 == end : readOffset(at, end));
  }

  private boolean readOffset(int at, int end) {
    boolean hasMinutes = end - at == "+01:00".length() && bytes[at + 3] == ':';
    if ((bytes[at] != '+' && bytes[at] != '-') || (!hasMinutes && end - at != "+01".length())) {
      return false;
    }
    int hours = pair(at + 1);
    int minutes = hasMinutes ? pair(at + 4) : 0;
    offsetSeconds = (bytes[at] == '-' ? -60 : 60) * (hours * 60 + minutes);
    return (hours | minutes) >= 0 && hours <= MAX_OFFSET_HOURS && minutes <= 59;
  }

  /** The number that two digits spell, or a negative one. */
  private int pair(int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }

  public long epochDay() {
    return epochDay;
  }

  public boolean hasTime() {
    return hasTime;
  }

  public boolean hasOffset() {
    return hasOffset;
  }

  /** The offset that was written, or else 0. */
  public int offsetSeconds() {
    return offsetSeconds;
  }

  /** The microseconds since 1970, given the offset from UTC. */
  public long epochMicros(int secondsAhead) {
    return (epochDay * 86_400 - secondsAhead) * MICROS + microOfDay;
  }
}
