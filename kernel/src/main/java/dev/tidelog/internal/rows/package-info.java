/**
 * Makes a caller's rows the table's. Columns are matched by name, and each value is
 * <em>fitted</em>: converted to its column's type if that loses nothing, and refused otherwise.
 * {@code RowRules} then fills in defaults and generated columns, and checks NOT NULL and the
 * constraints, in that order. What leaves this package satisfies every rule of the table, so
 * nothing later checks again. Java records become rows here too.
 */
@NullMarked
package dev.tidelog.internal.rows;

import org.jspecify.annotations.NullMarked;
