/**
 * Column batches to data files. {@code PartitionedWriter} groups rows by partition, {@code
 * PartitionFiles} ends a partition's file at the target size, and {@code OutputFile} encodes and
 * hashes one file. {@code FileLayout} says which columns a file holds, and under what names. Every
 * file is entered in {@code StagedFiles} before its first byte is written, so that a failed
 * operation can delete all that it made. Buffers share one memory budget, however many partitions
 * there are.
 */
@NullMarked
package dev.tidelog.internal.write;

import org.jspecify.annotations.NullMarked;
