/** Rows as an aligned table, CSV, JSON Lines or Parquet. */
@NullMarked
package dev.tidelog.cli.output;

import org.jspecify.annotations.NullMarked;
