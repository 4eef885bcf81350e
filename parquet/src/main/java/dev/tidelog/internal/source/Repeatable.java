package dev.tidelog.internal.source;

/** A single pass over something in memory, so that a write can start again from the beginning. */
public interface Repeatable<T> {
  /** Returns the same, unread. */
  T again();
}
