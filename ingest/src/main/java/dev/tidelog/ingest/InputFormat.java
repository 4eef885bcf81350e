package dev.tidelog.ingest;

/** The kinds of file that rows are loaded from. */
public enum InputFormat {
  CSV,
  JSONL,
  PARQUET
}
