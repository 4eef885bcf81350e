package dev.tidelog.recovery;

import java.util.Locale;

/** How much a {@link Finding} matters. */
public enum Severity {
  /** Something is lost or wrong, and the verdict is no. */
  ERROR,
  /** Something deserves to be known, and the verdict stands. */
  WARNING;

  /** Returns {@code error} or {@code warning}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
