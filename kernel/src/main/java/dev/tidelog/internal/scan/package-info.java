/**
 * Data files to column batches. {@code TableScan} finds the files that a filter needs, and {@code
 * ChangeFeed} those of a range of commits; either gives a stream of {@code FileRead}s. {@code
 * ScanBatches} keeps a few of those files open, each behind a {@code FileCursor} that decodes one
 * step ahead on a worker. {@code OpenFile} makes a file's batches the table's: it adds partition
 * values, and turns the deletion vector and the filter into a selection. Memory depends on the
 * number of open files, and not on their size.
 */
@NullMarked
package dev.tidelog.internal.scan;

import org.jspecify.annotations.NullMarked;
