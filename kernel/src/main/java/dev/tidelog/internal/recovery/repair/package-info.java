/**
 * Mending a table, by itself or from another copy.
 *
 * <p>{@code Repairer} surveys the table again after each stage, since one mended file can uncover
 * the next fault. {@code FileFetcher} takes the commits that the comparison favours, then
 * checkpoints, and last data files. {@code DerivedFileRebuilder} makes checkpoints, checksum files
 * and the hint anew from commits that are not in doubt. Every change goes through {@code
 * RepairActions}, which keeps what it replaces and does nothing in a preview.
 */
@NullMarked
package dev.tidelog.internal.recovery.repair;

import org.jspecify.annotations.NullMarked;
