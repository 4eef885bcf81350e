/**
 * Reads a text file as records of untyped values, knowing nothing of a table's types.
 *
 * <p>{@code TextSource} settles the encoding, the format and, through {@code CsvSniffer}, the
 * delimiter and header. Each pass then opens a {@code RecordCursor}, and every pass over an
 * unchanged file gives the same records. FastCSV and Jackson parse; the code here decides which
 * lines are data.
 */
@NullMarked
package dev.tidelog.internal.ingest.source;

import org.jspecify.annotations.NullMarked;
