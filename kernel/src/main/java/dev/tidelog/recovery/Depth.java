package dev.tidelog.recovery;

/** How closely data files are looked at. The log is always read in full. */
public enum Depth {
  /** Each file must be there at the right size. */
  SIZE,
  /** Each file is read, and must have the right content. */
  CONTENT,
  /** No data file is looked at. A version then counts as readable if the log can rebuild it. */
  LOG
}
