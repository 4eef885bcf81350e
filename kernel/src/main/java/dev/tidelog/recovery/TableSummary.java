package dev.tidelog.recovery;

import dev.tidelog.history.CommitTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table as a check or a verification found it.
 *
 * @param location without credentials
 * @param id empty if the log is too damaged to tell
 * @param versions each commit that is there, oldest first
 */
public record TableSummary(
    String location,
    Optional<String> id,
    long latestVersion,
    Map<String, String> properties,
    List<Version> versions) {
  /**
   * One commit's two times. They part when a copy resets the file's.
   *
   * @param commitTime the time by which the version is found, unless damage hides it
   * @param fileTime when the commit file was last modified
   */
  public record Version(long version, Optional<CommitTime> commitTime, Instant fileTime) {}
}
