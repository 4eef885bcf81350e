/**
 * How people write numbers and dates.
 *
 * <p>{@code NumberText} and {@code DateText} read one text under one convention: a decimal mark or
 * a date order. A column's spelling collects evidence from the values that fit only one convention.
 * The user's setting decides first, then the column's evidence, then that of the file's other
 * columns. A value that still has two readings is refused.
 */
@NullMarked
package dev.tidelog.internal.ingest.spelling;

import org.jspecify.annotations.NullMarked;
