package dev.tidelog.internal.skipping;

import org.jspecify.annotations.Nullable;

/**
 * What is known of one column in a set of rows. A null bound is open. NaN may always be there,
 * since most writers leave it out of their bounds.
 */
public record Bounds(
    @Nullable Object min, @Nullable Object max, boolean mayHaveNull, boolean mayHaveValue) {
  public static final Bounds UNKNOWN = new Bounds(null, null, true, true);
}
