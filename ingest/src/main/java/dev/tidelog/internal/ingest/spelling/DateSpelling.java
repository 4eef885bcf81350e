package dev.tidelog.internal.ingest.spelling;

import static dev.tidelog.ingest.Suggestion.Setting.DATE_FORMAT;
import static dev.tidelog.ingest.Suggestion.Setting.DATE_ORDER;

import dev.tidelog.ingest.DateOrder;
import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.ingest.Suggestion;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one column writes dates: learned from all of its values, then used to read each. */
public final class DateSpelling {
  private static final DateFormat COMPACT = new DateFormat("uuuuMMdd");
  private static final DateFormat EPOCH_MILLIS = new DateFormat("epoch-millis");

  private final FileSpelling file;
  private final Evidence<DateOrder> orders = new Evidence<>();
  private final Set<DateOrder> shortYearOrders = EnumSet.allOf(DateOrder.class);

  public DateSpelling(FileSpelling file) {
    this.file = file;
  }

  /** Learns from a value, and returns one reading of it, or null if it is no date. */
  public @Nullable Moment observe(String text) {
    DateFormat format = file.options.dateFormat;
    Moment formatted = format == null || format.isNumeric() ? null : format.parse(text);
    if (formatted != null) {
      return formatted;
    }
    if (file.options.dateOrder != null) {
      return DateText.parse(text, file.options.dateOrder);
    }
    Moment dayFirst = DateText.parse(text, DateOrder.DMY);
    if (DateText.startsWithYear(text)) {
      return dayFirst;
    }
    if (DateText.hasShortYear(text)) {
      // With points this is as likely a version number, 1.2.10, so it needs a date order.
      Moment moment = dayFirst != null ? dayFirst : DateText.parse(text, DateOrder.MDY);
      if (moment != null) {
        shortYearOrders.removeIf(order -> DateText.parse(text, order) == null);
      }
      return text.indexOf('/') < 0 ? null : moment;
    }
    Moment monthFirst = DateText.parse(text, DateOrder.MDY);
    if ((dayFirst == null) != (monthFirst == null)) {
      orders.add(dayFirst != null ? DateOrder.DMY : DateOrder.MDY);
    }
    return dayFirst != null ? dayFirst : monthFirst;
  }

  /** Lets the file's other columns go by this one, once it is known to hold dates. */
  public void share() {
    DateOrder order = orders.settled();
    if (order != null) {
      file.orders.add(order);
    }
  }

  /** The date or time that the text stands for. */
  public Moment read(String text) {
    DateFormat format = file.options.dateFormat;
    Moment moment = format == null ? null : format.parse(text);
    if (moment == null) {
      moment = readSpelled(text);
    }
    return moment != null ? moment : readNumber(text);
  }

  private @Nullable Moment readSpelled(String text) {
    if (file.options.dateOrder != null) {
      return DateText.parse(text, file.options.dateOrder);
    }
    if (DateText.startsWithYear(text)) {
      return DateText.parse(text, DateOrder.YMD);
    }
    if (DateText.hasShortYear(text)) {
      return onlyReading(
          text, shortYearOrders.isEmpty() ? EnumSet.allOf(DateOrder.class) : shortYearOrders);
    }
    if (orders.isContradicted()) {
      throw new BadValue(
          "is in a column with both day-first and month-first dates; name the right order",
          DATE_ORDER.suggest(DateOrder.DMY),
          DATE_ORDER.suggest(DateOrder.MDY));
    }
    DateOrder order = orders.settled() != null ? orders.settled() : file.orders.settled();
    // A date with points, such as 01.02.2024, always has the day before the month.
    if (text.startsWith(".", NumberText.endOfDigits(text, 0)) && orders.settled() == null) {
      order = DateOrder.DMY;
    }
    return order != null
        ? DateText.parse(text, order)
        : onlyReading(text, EnumSet.of(DateOrder.DMY, DateOrder.MDY));
  }

  private static @Nullable Moment onlyReading(String text, Set<DateOrder> candidates) {
    Map<Moment, DateOrder> readings = new LinkedHashMap<>();
    for (DateOrder order : candidates) {
      Moment moment = DateText.parse(text, order);
      if (moment != null) {
        readings.putIfAbsent(moment, order);
      }
    }
    if (readings.size() > 1) {
      String dates =
          readings.keySet().stream()
              .map(moment -> moment.date().toString())
              .collect(Collectors.joining(" or "));
      throw new BadValue(
          "is ambiguous: it can be " + dates + "; name the date order",
          readings.values().stream().map(DATE_ORDER::suggest).toArray(Suggestion[]::new));
    }
    return readings.keySet().stream().findFirst().orElse(null);
  }

  private static Moment readNumber(String text) {
    Moment moment = null;
    if (NumberText.isPlainInteger(text) && text.length() == "20240131".length()) {
      moment = COMPACT.parse(text);
    } else if (NumberText.isPlainInteger(text) && text.length() == "1700000000000".length()) {
      moment = EPOCH_MILLIS.parse(text);
    }
    if (moment != null) {
      return moment;
    }
    if (NumberText.plain(text.replace(',', '.'), DecimalMark.POINT) == null) {
      throw new BadValue(
          "is not a date; for an unusual spelling, give a date format", DATE_FORMAT.suggest());
    }
    throw new BadValue(
        "is a number; give the date format that says what it counts",
        Stream.of("excel", "epoch-seconds", "epoch-millis", "epoch-micros")
            .map(DATE_FORMAT::suggest)
            .toArray(Suggestion[]::new));
  }
}
