package dev.tidelog.retention;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.Locale;

/** The period that a {@link RetentionPolicy} counts in. */
public enum Granularity {
  /** Elapsed hours, whatever the local clock does. */
  HOUR,
  /** Days of the local calendar. */
  DAY,
  /** Months of the local calendar. */
  MONTH,
  /** Years of the local calendar. */
  YEAR;

  /** Reads {@code day}, {@code days} or {@code D} and the like, or fails with INVALID_POLICY. */
  public static Granularity parse(String text) {
    String word = text.strip().toUpperCase(Locale.ROOT);
    for (Granularity unit : values()) {
      if (word.equals(unit.letter())
          || word.equals(unit.name())
          || word.equals(unit.name() + 'S')) {
        return unit;
      }
    }
    throw new TidelogException(
        ErrorCode.INVALID_POLICY,
        "'" + text + "' is not a retention unit. Use hour (H), day (D), month (M) or year (Y).");
  }

  String letter() {
    return name().substring(0, 1);
  }
}
