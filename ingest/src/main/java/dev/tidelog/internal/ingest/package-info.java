/**
 * Turns files of untyped values into rows of a table's types.
 *
 * <p>The survey shows every value of a file to its column's {@code ColumnProfile}, which learns the
 * spellings and, for a column that the table lacks, guesses a type. {@code SchemaFit} then fits the
 * files' columns to the table's, whose names and types win. The load passes each value through a
 * {@code ColumnConverter}, which converts it exactly or refuses it. Memory grows with the number of
 * columns, never with the number of rows.
 *
 * <p>Both passes take a text file in blocks where they can. A {@code ColumnDigest} then spares the
 * profile the values that teach it nothing, and a {@code CellConverter} reads the usual spellings
 * from their bytes. Neither has a rule or a message of its own. {@code FastPathTest} holds them
 * against the plain path.
 */
@NullMarked
package dev.tidelog.internal.ingest;

import org.jspecify.annotations.NullMarked;
