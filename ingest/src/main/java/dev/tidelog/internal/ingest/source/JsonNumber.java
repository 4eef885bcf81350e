package dev.tidelog.internal.ingest.source;

/**
 * A JSON number with its digits as they were written, so that none is lost before it has a type.
 */
public record JsonNumber(String text) {}
