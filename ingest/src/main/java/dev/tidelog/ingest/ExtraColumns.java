package dev.tidelog.ingest;

/** What becomes of a file's column that the table lacks. */
public enum ExtraColumns {
  REFUSE,
  /** The rows get the column. The write must then merge the schema. */
  ADD,
  IGNORE
}
