/**
 * Conditions on rows, for scans, deletes and overwrites. A {@link dev.tidelog.filter.Filter} is
 * built from its static methods or parsed from SQL, and belongs to no table: its names and values
 * are checked when it is used. It first rules out files by their partition values and statistics,
 * and then tests the rows of the rest as Spark would.
 */
@NullMarked
package dev.tidelog.filter;

import org.jspecify.annotations.NullMarked;
