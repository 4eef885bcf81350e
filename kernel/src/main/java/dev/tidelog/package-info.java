/**
 * Delta Lake tables whose history stays true. A table is Parquet files and a log of numbered
 * commits, each of which adds and removes files. A {@link dev.tidelog.Table} is a long-lived,
 * thread-safe handle on one. It gives a {@link dev.tidelog.Snapshot} of any version, chosen by
 * number or by time, which a {@link dev.tidelog.Scan} reads. A {@link dev.tidelog.Write} changes
 * rows, and a {@link dev.tidelog.Transaction} commits files that an engine wrote. A change becomes
 * one whole version, or none.
 *
 * <p>{@link dev.tidelog.Maintenance} and {@link dev.tidelog.Retention} remove what has expired.
 * {@link dev.tidelog.Replication} and {@link dev.tidelog.Recovery} copy, check and repair. They
 * take locations in place of handles, so they work on a table that is too damaged to open.
 */
@NullMarked
package dev.tidelog;

import org.jspecify.annotations.NullMarked;
