package dev.tidelog.history;

import java.time.Duration;

/**
 * What one scan took from a table. A file is skipped if its partition values or statistics show
 * that it holds no match. Bytes are the stored sizes of whole files. A scan that ends early counts
 * only the files that it came to. Only Tidelog implements this, and a later release may add
 * methods.
 */
public interface ScanReport {
  /** Returns the version that was scanned. */
  long version();

  /** Returns how many data files were opened. */
  long filesRead();

  /** Returns the size of the files that were opened. */
  long bytesRead();

  /** Returns how many data files were left unopened. */
  long filesSkipped();

  /** Returns the size of the files that were left unopened. */
  long bytesSkipped();

  /** Returns how long the scan was open, its consumer's time included. */
  Duration took();
}
