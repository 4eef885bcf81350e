/**
 * Reading what a resync set aside. A folder under {@code _tidelog/forks} holds the commits that a
 * table gave up and the data files that only they name, under their old paths. {@code ForkStore}
 * lays such a folder over the table, so that the ordinary readers find both its files and the
 * shared ones. {@code ForkBase} keeps the schema from which those commits started, since cleanup
 * will take it from the log.
 */
@NullMarked
package dev.tidelog.internal.recovery.forks;

import org.jspecify.annotations.NullMarked;
