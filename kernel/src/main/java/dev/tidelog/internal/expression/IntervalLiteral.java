package dev.tidelog.internal.expression;

import dev.tidelog.internal.sql.Term;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A literal such as {@code INTERVAL 30 DAYS}, which can be added to a date or a time.
 *
 * @param inDays whether it names no unit below a day, so that a date stays a date
 */
record IntervalLiteral(long months, Duration time, boolean inDays) {
  private static final String FUNCTION = "interval literal";
  private static final Pattern PART =
      Pattern.compile(
          "\\s*([+-]?)\\s*(\\d{1,9})\\s*(year|month|week|day|hour|minute|second|millisecond|microsecond)s?\\b\\s*");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "week",
          Duration.ofDays(7),
          "day",
          Duration.ofDays(1),
          "hour",
          Duration.ofHours(1),
          "minute",
          Duration.ofMinutes(1),
          "second",
          Duration.ofSeconds(1),
          "millisecond",
          Duration.ofMillis(1),
          "microsecond",
          Duration.ofNanos(1000));

  /** Reads a term, if it is such a literal. */
  static Optional<IntervalLiteral> of(Term term) {
    if (!(term instanceof Term.Call call
        && call.function().equals(FUNCTION)
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Term.Literal literal
        && literal.value() instanceof String sql)) {
      return Optional.empty();
    }
    String text = sql.toLowerCase(Locale.ROOT).replaceFirst("^interval", "").replace('\'', ' ');
    long months = 0;
    Duration time = Duration.ZERO;
    Set<Boolean> kinds = new HashSet<>();
    boolean inDays = true;
    int at = 0;
    for (Matcher part = PART.matcher(text);
        part.region(at, text.length()).lookingAt();
        at = part.end()) {
      long count = Long.parseLong(part.group(1) + part.group(2));
      Duration unit = UNITS.get(part.group(3));
      kinds.add(unit == null);
      if (unit == null) {
        months += part.group(3).equals("year") ? 12 * count : count;
      } else {
        time = time.plus(unit.multipliedBy(count));
        inDays &= unit.toDays() > 0;
      }
    }
    // Spark does not mix months with days.
    if (at < text.length() || kinds.size() != 1) {
      throw Refusals.unsupported(Refusals.quote(sql));
    }
    return Optional.of(new IntervalLiteral(months, time, inDays));
  }

  /**
   * Adds this, or with a sign of -1 subtracts it. Whole days go by the zone's calendar, and the
   * rest by the clock.
   */
  Expression addedTo(Expression subject, int sign, ZoneId zone) {
    if (!TypeRules.isTime(subject.type())) {
      throw Refusals.unsupported("an INTERVAL beside a " + subject.type());
    }
    DataType type =
        subject.type() == PrimitiveType.DATE && !inDays ? PrimitiveType.TIMESTAMP : subject.type();
    long days = time.isNegative() ? -time.negated().toDays() : time.toDays();
    Duration rest = time.minusDays(days).multipliedBy(sign);
    return Invocation.strict(
        type,
        List.of(Casts.cast(subject, type, zone)),
        values -> {
          if (values[0] instanceof Instant instant) {
            return instant
                .atZone(zone)
                .plusMonths(sign * months)
                .plusDays(sign * days)
                .plus(rest)
                .toInstant();
          }
          LocalDateTime moved =
              Casts.local(values[0], zone)
                  .plusMonths(sign * months)
                  .plusDays(sign * days)
                  .plus(rest);
          return type == PrimitiveType.DATE ? moved.toLocalDate() : moved;
        });
  }
}
