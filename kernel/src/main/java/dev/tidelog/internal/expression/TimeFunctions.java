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
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
          case "date", "to_date" -> converted(call, DATE);
          case "timestamp", "to_timestamp" -> converted(call, TIMESTAMP);
          // Unlike unix_seconds, it rounds towards zero before 1970.
          case "unix_timestamp" ->
              call.returning(
                  LONG,
                  List.of(TIMESTAMP),
                  values -> Instant.EPOCH.until((Instant) values[0], ChronoUnit.SECONDS));
          case "from_unixtime" ->
              format(
                  call.with(
                      TimeArithmetic.fromEpoch(call.with(call.arity(1, 2).get(0)), 1_000_000),
                      call.withDefaults(2, "yyyy-MM-dd HH:mm:ss").get(1)));
          case "date_format" -> format(call.arity(2, 2));
          case "date_trunc" -> truncateTimestamp(call.arity(2, 2));
          case "trunc" -> truncateDate(call.arity(2, 2));
          default -> null;
        });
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

  /** Casts one argument, or reads text by the pattern after it. */
  private static Expression converted(Invocation call, DataType type) {
    if (call.arity(1, call.name().startsWith("to_") ? 2 : 1).arguments().size() == 1) {
      return Casts.cast(call.get(0), type, call.zone());
    }
    String pattern = call.constant(1, String.class);
    // Spark has rules of its own for fractions, and for the parts of a date that a pattern lacks.
    if (call.get(0).type() != STRING
        || pattern.contains("S")
        || !Stream.of("y", "M", "d").allMatch(pattern::contains)
        || (pattern.matches(".*[ms].*") && !pattern.contains("H"))) {
      throw Refusals.unsupported(
          call.name()
              + " of a "
              + call.get(0).type()
              + " with the pattern "
              + Refusals.quote(pattern));
    }
    DateTimeFormatter format = formatter(call).withResolverStyle(ResolverStyle.STRICT);
    return call.returning(
        type,
        List.of(STRING, STRING),
        values ->
            new SparkTime(
                    pattern.contains("H")
                        ? LocalDateTime.parse((String) values[0], format)
                        : LocalDate.parse((String) values[0], format).atStartOfDay(),
                    null)
                .as(type, call.zone()));
  }

  private static DateTimeFormatter formatter(Invocation call) {
    String pattern = call.constant(1, String.class);
    if (!SAFE_FORMAT.matcher(pattern).matches()) {
      throw Refusals.unsupported(call.name() + " with the pattern " + Refusals.quote(pattern));
    }
    return DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), Locale.ROOT);
  }

  private static Expression format(Invocation call) {
    DateTimeFormatter format = formatter(call);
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
