/**
 * Makes a caller's rows or batches the table's. Columns are matched by name, and each value is
 * <em>fitted</em>: converted to its column's type if that loses nothing, and refused otherwise.
 * Rows are fitted value by value as they are gathered into batches, and batches a vector at a time.
 * {@code RowRules} then fills in generated columns, and checks NOT NULL and the constraints, in
 * that order. The batches that leave this package satisfy every rule of the table, so nothing later
 * checks again. Java records become rows here too.
 */
@NullMarked
package dev.tidelog.internal.rows;

import org.jspecify.annotations.NullMarked;
