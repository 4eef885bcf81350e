package dev.tidelog.internal.column;

import dev.tidelog.data.Rows;

/** Rows whose source is in memory, so that a write can start again from the first. */
public interface RepeatableRows extends Rows {
  /** Returns the same rows, unread. */
  Rows again();
}
