/**
 * What {@link dev.tidelog.Maintenance} takes and reports. Cleanup deletes old log files, and vacuum
 * deletes data files that no version inside a {@link dev.tidelog.housekeeping.VacuumWindow} needs.
 * Both measure a version's age by its commit time, spare pinned versions, and give the same {@link
 * dev.tidelog.housekeeping.DeletionReport} for a plan as for a run. {@link
 * dev.tidelog.housekeeping.Freshness} is the time since the rows last changed.
 */
@NullMarked
package dev.tidelog.housekeeping;

import org.jspecify.annotations.NullMarked;
