/**
 * Actions as the rows of a Parquet checkpoint.
 *
 * <p>{@code CheckpointColumns} is the schema. Adds and removes, of which there may be millions, are
 * encoded and decoded by column and by row group; the few table actions go row by row. {@code
 * CheckpointWriter} can copy a row group of the last checkpoint without decoding it. Which
 * checkpoint to read, and when to write one, is the log package's business.
 */
@NullMarked
package dev.tidelog.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
