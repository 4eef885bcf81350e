/**
 * Judges a table, alone or against another. Nothing here writes.
 *
 * <p>A {@link dev.tidelog.internal.recovery.audit.LogInventory} lists a log and hashes its commits.
 * A {@link dev.tidelog.internal.recovery.audit.Survey} replays it once, and says from that table
 * alone what is damaged and which versions read; the data files are examined as they pass. A {@link
 * dev.tidelog.internal.recovery.audit.Comparison} says where two histories part, and which side the
 * evidence supports. Every command that judges, copies or repairs acts on these two values.
 */
@NullMarked
package dev.tidelog.internal.recovery.audit;

import org.jspecify.annotations.NullMarked;
