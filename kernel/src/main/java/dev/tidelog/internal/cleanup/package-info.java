/**
 * Deleting log files that have expired.
 *
 * <p>{@code CleanupPlan} picks a sound checkpoint at or before the cutoff and every pin, and lists
 * what is older. {@code Cleanup} announces the plan, reads the pins again, and deletes oldest
 * first. The commit path and every reader rely on that order: while a file stands, no later one has
 * been cleaned up. {@code AutomaticCleanup} runs it after checkpoints.
 */
@NullMarked
package dev.tidelog.internal.cleanup;

import org.jspecify.annotations.NullMarked;
