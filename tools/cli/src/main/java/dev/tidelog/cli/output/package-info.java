/**
 * Rows as an aligned table, CSV, JSON Lines or Parquet. {@code RowOutput} chooses the format and
 * the destination, and {@code RowWriter} streams to it in bounded memory. A value has the same text
 * in every format, and that text loads back as the same value. Control characters are escaped in
 * the aligned table and on a screen; other output is exact. A file is replaced only once every row
 * is written.
 */
@NullMarked
package dev.tidelog.cli.output;

import org.jspecify.annotations.NullMarked;
