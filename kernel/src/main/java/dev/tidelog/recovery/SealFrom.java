package dev.tidelog.recovery;

/** Where adopting a table takes the times of its earlier versions from. */
public enum SealFrom {
  /** The times that the table has now, which are its commit files' modification times. */
  FILE_TIMES,
  /** Each writer's clock in {@code commitInfo.timestamp}, for a table whose file times are lost. */
  COMMIT_INFO
}
