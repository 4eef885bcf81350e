package dev.tidelog.internal.ingest.spelling;

import static dev.tidelog.ingest.Suggestion.Setting.ZONE;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A date as it was written: perhaps with a time of day, and then perhaps with an offset. */
public record Moment(LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
  /** The date and time, at midnight if no time was written. */
  public LocalDateTime local() {
    return time == null ? date.atStartOfDay() : date.atTime(time);
  }

  /**
   * The instant, read in the zone unless an offset was written.
   *
   * @throws BadValue if the zone's clocks skipped or repeated this time
   */
  public Instant toInstant(ZoneId zone) {
    if (offset != null) {
      return local().toInstant(offset);
    }
    if (time == null) {
      return date.atStartOfDay(zone).toInstant();
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local());
    if (offsets.isEmpty()) {
      throw new BadValue(
          "does not exist in "
              + zone
              + ", where the clocks skipped it; add an offset or change the zone",
          ZONE.suggest());
    }
    if (offsets.size() > 1) {
      throw new BadValue(
          "happened twice in %s; add the offset %s or %s"
              .formatted(zone, offsets.get(0), offsets.get(1)));
    }
    return local().toInstant(offsets.get(0));
  }
}
