package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.DATE;
import static dev.tidelog.schema.PrimitiveType.DOUBLE;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;
import static dev.tidelog.schema.PrimitiveType.STRING;
import static dev.tidelog.schema.PrimitiveType.TIMESTAMP;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Functions that move times, measure between them, and turn them into numbers and back. */
final class TimeArithmetic {
  private static final double SECONDS_IN_A_MONTH = 31 * 86_400;

  private TimeArithmetic() {}

  static Optional<Expression> bind(Invocation call) {
    boolean hasUnit = call.arguments().size() == 3;
    return Optional.ofNullable(
        switch (call.name()) {
          case "date_add", "dateadd" -> hasUnit ? added(call) : TimeFunctions.addDays(call, 1);
          case "date_sub" -> TimeFunctions.addDays(call, -1);
          case "timestampadd" -> added(call.arity(3, 3));
          case "datediff", "date_diff" ->
              hasUnit
                  ? between(call)
                  : call.returning(
                      INTEGER,
                      List.of(DATE, DATE),
                      values ->
                          Math.toIntExact(
                              ChronoUnit.DAYS.between(
                                  (LocalDate) values[1], (LocalDate) values[0])));
          case "timestampdiff" -> between(call.arity(3, 3));
          case "add_months" ->
              call.returning(
                  DATE,
                  List.of(DATE, INTEGER),
                  values -> ((LocalDate) values[0]).plusMonths((Integer) values[1]));
          case "months_between" ->
              call.returning(
                  DOUBLE,
                  List.of(TIMESTAMP, TIMESTAMP),
                  values ->
                      monthsBetween(
                          Casts.local(values[0], call.zone()),
                          Casts.local(values[1], call.zone()),
                          call.zone()));
          case "last_day" ->
              call.returning(
                  DATE,
                  List.of(DATE),
                  values -> ((LocalDate) values[0]).with(TemporalAdjusters.lastDayOfMonth()));
          case "make_date" ->
              call.returning(
                  DATE,
                  List.of(INTEGER, INTEGER, INTEGER),
                  values ->
                      LocalDate.of((Integer) values[0], (Integer) values[1], (Integer) values[2]));
          case "timestamp_seconds" -> fromEpoch(call, 1_000_000);
          case "timestamp_millis" -> fromEpoch(call, 1000);
          case "timestamp_micros" -> fromEpoch(call, 1);
          case "unix_seconds" -> sinceEpoch(call, 1_000_000);
          case "unix_millis" -> sinceEpoch(call, 1000);
          case "unix_micros" -> sinceEpoch(call, 1);
          case "from_utc_timestamp" -> shifted(call, ZoneOffset.UTC, zoneOf(call));
          case "to_utc_timestamp" -> shifted(call, zoneOf(call), ZoneOffset.UTC);
          default -> null;
        });
  }

  private static Expression added(Invocation call) {
    TemporalUnit unit = unitOf(call);
    DataType type =
        call.get(2).type() == PrimitiveType.TIMESTAMP_NTZ ? PrimitiveType.TIMESTAMP_NTZ : TIMESTAMP;
    return call.returning(
        type,
        List.of(STRING, LONG, type),
        values ->
            values[2] instanceof Instant time
                ? time.atZone(call.zone()).plus((Long) values[1], unit).toInstant()
                : ((LocalDateTime) values[2]).plus((Long) values[1], unit));
  }

  private static Expression between(Invocation call) {
    TemporalUnit unit = unitOf(call);
    return call.returning(
        LONG,
        List.of(STRING, TIMESTAMP, TIMESTAMP),
        values ->
            unit.between(Casts.local(values[1], call.zone()), Casts.local(values[2], call.zone())));
  }

  private static TemporalUnit unitOf(Invocation call) {
    String unit = call.constant(0, String.class).toUpperCase(Locale.ROOT);
    return switch (unit) {
      case "YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND" ->
          ChronoUnit.valueOf(unit + "S");
      case "QUARTER" -> IsoFields.QUARTER_YEARS;
      case "MILLISECOND" -> ChronoUnit.MILLIS;
      case "MICROSECOND" -> ChronoUnit.MICROS;
      default -> throw Refusals.unsupported(call.name() + " in the unit " + Refusals.quote(unit));
    };
  }

  /**
   * The same day of two months, or the last of both, are whole months apart. Otherwise a month has
   * 31 days.
   */
  private static double monthsBetween(LocalDateTime end, LocalDateTime start, ZoneId zone) {
    double months =
        (end.getYear() - start.getYear()) * 12.0 + end.getMonthValue() - start.getMonthValue();
    long days = (long) end.getDayOfMonth() - start.getDayOfMonth();
    if (days == 0
        || (end.plusDays(1).getDayOfMonth() == 1 && start.plusDays(1).getDayOfMonth() == 1)) {
      return months;
    }
    long seconds = days * 86_400 + secondsIntoDay(end, zone) - secondsIntoDay(start, zone);
    return Math.round((months + seconds / SECONDS_IN_A_MONTH) * 1e8) / 1e8;
  }

  private static long secondsIntoDay(LocalDateTime time, ZoneId zone) {
    return time.toLocalDate().atStartOfDay(zone).until(time.atZone(zone), ChronoUnit.SECONDS);
  }

  static Expression fromEpoch(Invocation call, long microsInUnit) {
    if (!TypeRules.isWhole(call.arity(1, 1).get(0).type())) {
      throw Refusals.unsupported(call.name() + " of a " + call.get(0).type());
    }
    return call.returning(
        TIMESTAMP,
        List.of(LONG),
        values ->
            Instant.EPOCH.plus(
                Math.multiplyExact((long) values[0], microsInUnit), ChronoUnit.MICROS));
  }

  /** Spark does not cast this argument. A constraint that relied on a cast would lock Spark out. */
  private static Expression sinceEpoch(Invocation call, long microsInUnit) {
    if (call.arity(1, 1).get(0).type() != TIMESTAMP) {
      throw Refusals.unsupported(call.name() + " of a " + call.get(0).type());
    }
    return call.returning(
        LONG,
        List.of(TIMESTAMP),
        values -> Math.floorDiv(micros((Instant) values[0]), microsInUnit));
  }

  static long micros(Instant time) {
    return Math.addExact(
        Math.multiplyExact(time.getEpochSecond(), 1_000_000L),
        time.get(ChronoField.MICRO_OF_SECOND));
  }

  private static Expression shifted(Invocation call, ZoneId from, ZoneId to) {
    return call.returning(
        TIMESTAMP,
        List.of(TIMESTAMP, STRING),
        values -> Casts.local(values[0], to).atZone(from).toInstant());
  }

  private static ZoneId zoneOf(Invocation call) {
    String name = call.arity(2, 2).constant(1, String.class);
    try {
      return ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw Refusals.invalid(
          "There is no time zone %s. Name one such as 'Europe/Oslo' or '+02:00'.",
          Refusals.quote(name));
    }
  }
}
