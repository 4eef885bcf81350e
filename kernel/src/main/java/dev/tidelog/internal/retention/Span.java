package dev.tidelog.internal.retention;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** A stretch of the calendar, with no zone yet: what a partition's label names. */
record Span(LocalDateTime start, Length length) {
  /** How long a span is. */
  enum Length {
    SECOND,
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    QUARTER,
    YEAR;

    LocalDateTime after(LocalDateTime time) {
      return switch (this) {
        case SECOND -> time.plusSeconds(1);
        case MINUTE -> time.plusMinutes(1);
        case HOUR -> time.plusHours(1);
        case DAY -> time.plusDays(1);
        case WEEK -> time.plusWeeks(1);
        case MONTH -> time.plusMonths(1);
        case QUARTER -> time.plusMonths(3);
        case YEAR -> time.plusYears(1);
      };
    }

    /** Returns the last edge of such a span, in UTC, at or before a moment. */
    Instant snapDown(Instant moment) {
      LocalDateTime time = LocalDateTime.ofInstant(moment, ZoneOffset.UTC);
      LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
      LocalDateTime edge =
          switch (this) {
            case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
            case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
            case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
            case DAY -> day;
            case WEEK -> day.with(DayOfWeek.MONDAY);
            case MONTH -> day.withDayOfMonth(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case YEAR -> day.withDayOfYear(1);
          };
      return edge.toInstant(ZoneOffset.UTC);
    }
  }

  /** Returns the moment after which a zone's clocks never show this span again. */
  Instant endIn(ZoneId zone) {
    LocalDateTime last = length.after(start).minusNanos(1);
    ZoneOffsetTransition change = zone.getRules().getTransition(last);
    if (change != null && change.isGap() && start.isBefore(change.getDateTimeBefore())) {
      return change.getInstant();
    }
    return last.atZone(zone).withLaterOffsetAtOverlap().toInstant().plusNanos(1);
  }

  /** Returns a year's month, a month's day or a day's hour, if the calendar has it. */
  Optional<Span> part(int number) {
    try {
      return switch (length) {
        case YEAR -> Optional.of(new Span(start.withMonth(number), Length.MONTH));
        case MONTH -> Optional.of(new Span(start.withDayOfMonth(number), Length.DAY));
        case DAY -> Optional.of(new Span(start.withHour(number), Length.HOUR));
        default -> Optional.empty();
      };
    } catch (DateTimeException noSuchPart) {
      return Optional.empty();
    }
  }
}
