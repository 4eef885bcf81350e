package dev.tidelog.cli.input.source;

/** The kinds of file that rows are loaded from. */
public enum InputFormat {
  CSV,
  JSONL,
  PARQUET
}
