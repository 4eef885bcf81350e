package dev.tidelog.cli.input;

/** What becomes of a file's column that the table lacks. */
public enum ExtraColumns {
  REFUSE,
  ADD,
  IGNORE
}
