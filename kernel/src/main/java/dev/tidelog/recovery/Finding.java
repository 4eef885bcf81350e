package dev.tidelog.recovery;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * One thing that is wrong, or worth knowing.
 *
 * @param path the file, decoded and relative to the table's root unless it lies outside
 * @param version the version concerned; for a data file, the first that needs it
 * @param remedy what to do about it
 */
public record Finding(
    FindingCode code,
    Severity severity,
    Optional<String> path,
    OptionalLong version,
    String message,
    String remedy) {
  /** Tells whether the finding makes the verdict no. */
  public boolean isError() {
    return severity == Severity.ERROR;
  }
}
