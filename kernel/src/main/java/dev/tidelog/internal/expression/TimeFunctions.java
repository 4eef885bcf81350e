package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.DATE;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;
import static dev.tidelog.schema.PrimitiveType.STRING;
import static dev.tidelog.schema.PrimitiveType.TIMESTAMP;

import dev.tidelog.schema.DataType;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Functions on dates and times. A timestamp is taken apart in the zone of the expression. */
final class TimeFunctions {
  /** The pattern letters that mean the same to Spark and to the JDK in every locale. */
  private static final Pattern SAFE_FORMAT =
      Pattern.compile(
          "(?:yyyy(?!y)|yy(?!y)|([MdHms])\\1?+(?!\\1)|S{1,6}+(?!S)|'T'|[-/:._ ]){1,40}");

  private TimeFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "year" -> part(call, LocalDateTime::getYear);
          case "quarter" -> part(call, time -> time.get(IsoFields.QUARTER_OF_YEAR));
          case "month" -> part(call, LocalDateTime::getMonthValue);
          case "weekofyear" -> part(call, time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
          case "day", "dayofmonth" -> part(call, LocalDateTime::getDayOfMonth);
          case "dayofweek" -> part(call, time -> time.getDayOfWeek().getValue() % 7 + 1);
          case "weekday" -> part(call, time -> time.getDayOfWeek().getValue() - 1);
          case "dayofyear" -> part(call, LocalDateTime::getDayOfYear);
          case "hour" -> part(call, LocalDateTime::getHour);
          case "minute" -> part(call, LocalDateTime::getMinute);
          case "second" -> part(call, LocalDateTime::getSecond);
          case "date", "to_date" -> Casts.cast(call.arity(1, 1).get(0), DATE, call.zone());
          case "timestamp", "to_timestamp" ->
              Casts.cast(call.arity(1, 1).get(0), TIMESTAMP, call.zone());
          case "date_add" -> addDays(call, 1);
          case "date_sub" -> addDays(call, -1);
          case "datediff" ->
              call.returning(
                  INTEGER,
                  List.of(DATE, DATE),
                  values ->
                      Math.toIntExact(
                          ChronoUnit.DAYS.between((LocalDate) values[1], (LocalDate) values[0])));
          // Of the two, only unix_timestamp rounds towards zero before 1970.
          case "unix_timestamp" ->
              call.returning(
                  LONG,
                  List.of(TIMESTAMP),
                  values -> Instant.EPOCH.until((Instant) values[0], ChronoUnit.SECONDS));
          case "unix_seconds" -> unixSeconds(call.arity(1, 1));
          case "date_format" -> format(call.arity(2, 2));
          case "date_trunc" -> truncateTimestamp(call.arity(2, 2));
          case "trunc" -> truncateDate(call.arity(2, 2));
          default -> null;
        });
  }

  /** Spark does not cast this argument. A constraint that relied on a cast would lock Spark out. */
  private static Expression unixSeconds(Invocation call) {
    if (call.get(0).type() != TIMESTAMP) {
      throw Refusals.unsupported("unix_seconds of a " + call.get(0).type());
    }
    return call.returning(
        LONG, List.of(TIMESTAMP), values -> ((Instant) values[0]).getEpochSecond());
  }

  static Expression addDays(Invocation call, int direction) {
    if (!TypeRules.isWhole(call.arity(2, 2).get(1).type())) {
      throw Refusals.unsupported("a date " + call.name() + " a " + call.get(1).type());
    }
    return call.returning(
        DATE,
        List.of(DATE, INTEGER),
        values -> ((LocalDate) values[0]).plusDays((long) direction * (Integer) values[1]));
  }

  private static Expression part(Invocation call, ToIntFunction<LocalDateTime> field) {
    DataType given = call.arity(1, 1).get(0).type();
    return call.returning(
        INTEGER,
        List.of(TypeRules.isTime(given) ? given : TIMESTAMP),
        values -> field.applyAsInt(Casts.local(values[0], call.zone())));
  }

  private static Expression format(Invocation call) {
    String pattern = call.constant(1, String.class);
    if (!SAFE_FORMAT.matcher(pattern).matches()) {
      throw Refusals.unsupported("date_format with the pattern " + Refusals.quote(pattern));
    }
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), Locale.ROOT);
    return call.returning(
        STRING,
        List.of(TIMESTAMP, STRING),
        values -> format.format(Casts.local(values[0], call.zone())));
  }

  private static Expression truncateTimestamp(Invocation call) {
    UnaryOperator<LocalDateTime> cut = truncation(call.constant(0, String.class));
    return call.returning(
        TIMESTAMP,
        List.of(STRING, TIMESTAMP),
        values -> {
          Instant time = (Instant) values[1];
          LocalDateTime local = cut.apply(Casts.local(time, call.zone()));
          return ZonedDateTime.ofLocal(local, call.zone(), call.zone().getRules().getOffset(time))
              .toInstant();
        });
  }

  private static Expression truncateDate(Invocation call) {
    String unit = call.constant(1, String.class);
    if (unit.matches("(?i)day|dd|hour|minute|second")) {
      throw Refusals.unsupported("trunc to " + unit);
    }
    UnaryOperator<LocalDateTime> cut = truncation(unit);
    return call.returning(
        DATE,
        List.of(DATE, STRING),
        values -> cut.apply(((LocalDate) values[0]).atStartOfDay()).toLocalDate());
  }

  private static UnaryOperator<LocalDateTime> truncation(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "year", "yyyy", "yy" -> time -> time.toLocalDate().withDayOfYear(1).atStartOfDay();
      case "quarter" -> time -> time.toLocalDate().with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
      case "month", "mm", "mon" -> time -> time.toLocalDate().withDayOfMonth(1).atStartOfDay();
      case "week" -> time -> time.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
      case "day", "dd" -> time -> time.truncatedTo(ChronoUnit.DAYS);
      case "hour" -> time -> time.truncatedTo(ChronoUnit.HOURS);
      case "minute" -> time -> time.truncatedTo(ChronoUnit.MINUTES);
      case "second" -> time -> time.truncatedTo(ChronoUnit.SECONDS);
      default -> throw Refusals.unsupported("truncation to " + Refusals.quote(unit));
    };
  }
}
