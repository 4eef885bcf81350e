/**
 * Parquet files to and from column batches, without Hadoop. A file has <em>row groups</em>, a row
 * group has one <em>chunk</em> for each primitive column or <em>leaf</em>, and a chunk has
 * compressed <em>pages</em>. A page holds <em>entries</em>: each is a value, a null or an empty
 * list, told apart by its definition level, and its repetition level says which list it continues.
 *
 * <p>To read, {@code ReadPlanner} matches a schema with the file's leaves, a {@code LeafReader}
 * decodes each, and {@code RowGroupReader} assembles vectors from them. To write, {@code
 * FieldWriter} takes vectors apart into entries, and a {@code LeafWriter} makes pages of them.
 */
@NullMarked
package dev.tidelog.internal.parquet;

import org.jspecify.annotations.NullMarked;
