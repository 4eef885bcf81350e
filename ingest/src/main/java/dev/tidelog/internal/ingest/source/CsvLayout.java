package dev.tidelog.internal.ingest.source;

import java.util.List;

/**
 * Where a CSV file keeps its table.
 *
 * @param names one for each field; empty where the header has none
 * @param headerLine the last line before the data, or 0
 * @param quotesEverything whether quotes are routine, so that "" is a missing value like any other
 */
record CsvLayout(char delimiter, List<String> names, long headerLine, boolean quotesEverything) {}
