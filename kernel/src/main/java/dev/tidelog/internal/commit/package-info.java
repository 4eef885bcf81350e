/**
 * How a change becomes a version.
 *
 * <p>A caller hands {@code Committer} a {@code Change}: its actions, and what it read. {@code
 * CommitQueue} gives the handle's callers their turns. {@code ConflictCheck} holds the change
 * against the commits that came since it was prepared, {@code Stamper} makes a {@code Draft} with a
 * timestamp after the previous one, and {@code Publication} finds out for certain whether the draft
 * got its version. A lost race starts again at the check. Every failure but {@code OUTCOME_UNKNOWN}
 * means that nothing was committed.
 */
@NullMarked
package dev.tidelog.internal.commit;

import org.jspecify.annotations.NullMarked;
