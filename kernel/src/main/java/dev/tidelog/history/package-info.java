/**
 * Commits and their times. Each commit makes the next version of a table, counted from 0. A {@link
 * dev.tidelog.history.CommitTime} says when, and its {@link dev.tidelog.history.TimestampSource}
 * says whether that time is stored in the log, and so survives a copy, or is only a file's
 * modification time. To go from a time to a version, a {@link dev.tidelog.history.TimeBound}
 * chooses the commit before or after it.
 */
@NullMarked
package dev.tidelog.history;

import org.jspecify.annotations.NullMarked;
