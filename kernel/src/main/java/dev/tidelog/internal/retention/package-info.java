/**
 * Dropping the partitions that a policy in a time zone has expired.
 *
 * <p>{@code StoredPolicy} is the policy as table properties. {@code TimePartitions} reads each
 * partition's label as a {@code Span} of time, by the policy's column or by the one that {@code
 * ColumnGuess} finds beyond doubt. A partition expires when its whole span lies before the boundary
 * ({@code ExpiryRule}). {@code RetentionPlan} is that decision, made from the log alone, and {@code
 * RetentionRun} commits it. A label that cannot be read is kept and reported.
 */
@NullMarked
package dev.tidelog.internal.retention;

import org.jspecify.annotations.NullMarked;
