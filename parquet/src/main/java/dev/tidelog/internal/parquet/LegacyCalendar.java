package dev.tidelog.internal.parquet;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;

/**
 * Spark 2, and later versions on request, count days before October 1582 in the Julian calendar.
 * Such a value must be turned into the one that shows the same date and time in the ISO calendar.
 *
 * @param plain whether dates and 64-bit timestamps need that
 * @param int96 whether INT96 timestamps do
 * @param zone the writer's zone, or UTC if the file does not say
 */
record LegacyCalendar(boolean plain, boolean int96, ZoneId zone) {
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** Before 1900 the old and the new Java libraries also disagree about zones' offsets. */
  private static final long FIRST_AGREED_MICROS = -2_208_988_800_000_000L;

  static LegacyCalendar of(Map<String, String> footer) {
    String spark = footer.get("org.apache.spark.version");
    if (spark == null) {
      return new LegacyCalendar(false, false, ZoneOffset.UTC);
    }
    boolean spark2 = spark.startsWith("1.") || spark.startsWith("2.");
    boolean plain = spark2 || footer.containsKey("org.apache.spark.legacyDateTime");
    boolean int96 =
        spark2 || spark.startsWith("3.0.") || footer.containsKey("org.apache.spark.legacyINT96");
    String zone = footer.get("org.apache.spark.timeZone");
    try {
      return new LegacyCalendar(
          plain, int96, zone == null ? ZoneOffset.UTC : ZoneId.of(zone, ZoneId.SHORT_IDS));
    } catch (DateTimeException e) {
      throw new MalformedParquetException("it was written in the unknown time zone " + zone, e);
    }
  }

  static long days(long days) {
    return days >= FIRST_GREGORIAN_DAY
        ? days
        : shown(days * 86_400_000, ZoneOffset.UTC).toLocalDate().toEpochDay();
  }

  long micros(long micros) {
    if (micros >= FIRST_AGREED_MICROS) {
      return micros;
    }
    long seconds = shown(Math.floorDiv(micros, 1000L), zone).atZone(zone).toEpochSecond();
    return seconds * 1_000_000 + Math.floorMod(micros, 1_000_000L);
  }

  private static LocalDateTime shown(long millis, ZoneId zone) {
    Calendar hybrid = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
    hybrid.setTimeInMillis(millis);
    int year = hybrid.get(Calendar.YEAR);
    // Adding the days lets a Julian 29 February that ISO lacks become 1 March, as in Spark.
    return LocalDate.of(
            hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            hybrid.get(Calendar.MONTH) + 1,
            1)
        .plusDays(hybrid.get(Calendar.DAY_OF_MONTH) - 1L)
        .atTime(
            hybrid.get(Calendar.HOUR_OF_DAY),
            hybrid.get(Calendar.MINUTE),
            hybrid.get(Calendar.SECOND));
  }
}
