/**
 * Turns files of untyped values into rows of a table's types.
 *
 * <p>The survey shows every value of a file to its column's {@code ColumnProfile}, which learns the
 * spellings and, for a column that the table lacks, guesses a type. {@code SchemaFit} then fits the
 * files' columns to the table's, whose names and types win. The load passes each value through a
 * {@code ColumnConverter}, which converts it exactly or refuses it. Memory grows with the number of
 * columns, never with the number of rows.
 */
@NullMarked
package dev.tidelog.internal.ingest;

import org.jspecify.annotations.NullMarked;
