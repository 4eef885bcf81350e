package dev.tidelog.internal.ingest.spelling;

import org.jspecify.annotations.Nullable;

/** What the values seen so far show about a spelling, where each may fit only one of them. */
final class Evidence<T extends Enum<T>> {
  private @Nullable T shown;
  private boolean contradicted;

  void add(T spelling) {
    if (shown == null) {
      shown = spelling;
    }
    contradicted |= !spelling.equals(shown);
  }

  /** The one spelling that was shown, or null if none or several were. */
  @Nullable T settled() {
    return contradicted ? null : shown;
  }

  boolean isContradicted() {
    return contradicted;
  }
}
