/**
 * Loads CSV, JSON Lines and Parquet files as rows for a table. Start at {@link
 * dev.tidelog.ingest.InputFiles}.
 *
 * <p>A text file is read twice: the survey learns its layout, types and spellings from every value,
 * and the load converts. A value is converted exactly or refused. Where a file is ambiguous, an
 * {@link dev.tidelog.ingest.InputException} suggests the {@link dev.tidelog.ingest.InputOptions}
 * that settle it.
 */
@NullMarked
package dev.tidelog.ingest;

import org.jspecify.annotations.NullMarked;
