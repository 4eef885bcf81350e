/**
 * Data on its way into and out of a table. A {@link dev.tidelog.data.ColumnBatch} holds a few
 * thousand rows as one vector for each column, and is the form in which Tidelog moves all data. A
 * {@link dev.tidelog.data.Row} shows one row as Java objects. {@code ColumnBatches} and {@code
 * Rows} are streams of the two, which are read once and then closed.
 */
@NullMarked
package dev.tidelog.data;

import org.jspecify.annotations.NullMarked;
