/**
 * Leaves out files and row groups that cannot hold a matching row. {@code Bounds} say what is known
 * of one column in a set of rows. {@code FilePruner} first puts a file's partition values into the
 * condition, and {@code Skipping} then holds what is left against the bounds from the file's
 * statistics. In doubt the answer is "may match", so skipping changes how much is read and never
 * which rows are returned.
 */
@NullMarked
package dev.tidelog.internal.skipping;

import org.jspecify.annotations.NullMarked;
