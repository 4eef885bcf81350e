package dev.tidelog.recovery;

import java.util.List;
import java.util.Optional;

/**
 * What a repair did, or would do.
 *
 * @param findings what remains; after a preview, what is wrong now
 */
public record RepairReport(List<Repair> repaired, List<Finding> findings) {
  /** What was done about a file. */
  public enum Kind {
    /** It was derived anew from the commits. */
    REBUILT,
    /** It was taken from the healthy copy. */
    FETCHED,
    /** It was derived and wrong, and the table needs no other in its place. */
    SET_ASIDE,
    /** The commit got its time back from the healthy copy. Its content is untouched. */
    TIME_RESTORED,
    /** The commit was recorded as changed on purpose. */
    ACCEPTED
  }

  /**
   * One repair. Paths are relative to the table's root.
   *
   * @param keptAt where the file that was there before is kept
   */
  public record Repair(String path, Kind kind, Optional<String> keptAt) {}

  /** Tells whether no error remains. */
  public boolean isOk() {
    return findings.stream().noneMatch(Finding::isError);
  }
}
