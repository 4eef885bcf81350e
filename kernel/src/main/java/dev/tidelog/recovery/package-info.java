/**
 * What {@link dev.tidelog.Recovery} and {@link dev.tidelog.Replication} report. A source is a table
 * that takes commits, and a replica is its copy, with the same versions and times. A check judges
 * one table by its own evidence, and a verification judges a replica against its source, each to a
 * chosen {@link dev.tidelog.recovery.Depth}. They report damage as a {@link
 * dev.tidelog.recovery.Finding}, with a stable code and a remedy, and do not throw for it. A report
 * is ok if no finding is an error.
 */
@NullMarked
package dev.tidelog.recovery;

import org.jspecify.annotations.NullMarked;
