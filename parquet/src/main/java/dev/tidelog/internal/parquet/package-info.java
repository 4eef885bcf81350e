/** Reads and writes Parquet files by column, without Hadoop. */
@NullMarked
package dev.tidelog.internal.parquet;

import org.jspecify.annotations.NullMarked;
