package dev.tidelog.housekeeping;

import java.time.Instant;
import java.util.List;

/**
 * What a cleanup or a vacuum deleted, or for a plan, would delete.
 *
 * @param cutoff the start of the window whose versions are kept
 * @param deleted decoded paths from the table's root
 * @param bytes the size of those files, without Hadoop's {@code .crc} companions
 * @param failed files that were due and that the store did not delete
 * @param earliestVersion the oldest version that the log can rebuild afterwards
 */
public record DeletionReport(
    Instant cutoff, List<String> deleted, long bytes, List<Failure> failed, long earliestVersion) {
  /** A file that is still there, and the store's reason. */
  public record Failure(String path, String reason) {}
}
