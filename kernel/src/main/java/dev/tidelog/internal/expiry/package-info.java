/**
 * What log cleanup and vacuum have in common.
 *
 * <p>Both list the log once ({@code LogFolder}), turn a point in time into a version by commit time
 * ({@code Cutoff}), delete in batches that can run on a cluster ({@code DeleteTask}), and report
 * only what really went ({@code DeletionTally}).
 */
@NullMarked
package dev.tidelog.internal.expiry;

import org.jspecify.annotations.NullMarked;
