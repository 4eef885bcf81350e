/**
 * Reads a text file as records of untyped values, knowing nothing of a table's types.
 *
 * <p>{@code TextSource} settles the encoding, the format and, through {@code CsvSniffer}, the
 * delimiter and header. Each pass is then a {@code BlockPass}, which parses blocks of strict UTF-8
 * text into {@code Cells} on several threads. That is the fast path.
 *
 * <p>From the first block that is unusual or has a fault, a {@code RecordCursor} reads the rest.
 * That is the plain path, where FastCSV and Jackson parse, and it alone refuses. Every pass over an
 * unchanged file gives the same records, whichever path they take. {@code CsvRules} decides for
 * both which lines are data.
 */
@NullMarked
package dev.tidelog.internal.ingest.source;

import org.jspecify.annotations.NullMarked;
