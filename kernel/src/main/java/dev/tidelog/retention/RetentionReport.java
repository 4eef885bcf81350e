package dev.tidelog.retention;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;

/**
 * What a retention run dropped, or what a plan would drop.
 *
 * @param policy the policy, which names the column that it was applied to
 * @param boundary the moment from which data stays, before any snapping
 * @param dropped the files' paths from the table's root, in order
 * @param partitions the partitions that lose files, each as {@code column=value/…}, in order
 * @param rows the rows in those files, or empty if one has no statistics
 * @param bytes the size of those files; a vacuum frees it later
 * @param skipped the files that stay for a reason other than being recent
 * @param version the version that the run made, or the one it read if it made none
 */
public record RetentionReport(
    RetentionPolicy policy,
    Instant boundary,
    List<String> dropped,
    List<String> partitions,
    OptionalLong rows,
    long bytes,
    List<Skipped> skipped,
    long version) {

  /** A file that stays because its label is null or unreadable, or its rows are newer than it. */
  public record Skipped(String path, String reason) {}

  /** Copies the lists. */
  public RetentionReport {
    dropped = List.copyOf(dropped);
    partitions = List.copyOf(partitions);
    skipped = List.copyOf(skipped);
  }

  /** Returns the boundary as the clocks in the policy's zone show it. */
  public OffsetDateTime boundaryInZone() {
    return boundary.atZone(policy.zone().orElse(ZoneOffset.UTC)).toOffsetDateTime();
  }
}
