package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.RowIds;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.FindingCode;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Judges the row ids of a table's latest version, from its log alone. */
final class RowIdAudit {
  private static final String REMEDY =
      "Restore a version whose ids were sound, or drop the feature rowTracking in Spark and turn it on again.";

  private RowIdAudit() {}

  static void judge(LogState latest, Findings findings) {
    if (!latest.protocol().supports(TableFeature.ROW_TRACKING)
        || !latest.metadata().isEnabled(TableProperties.ROW_TRACKING)) {
      return;
    }
    long mark = RowIds.highWaterMark(latest);
    // The ranges of ids seen so far, from their first to their last.
    NavigableMap<Long, Long> taken = new TreeMap<>();
    try (Stream<AddFile> files = latest.files()) {
      files.forEach(
          file ->
              faultOf(file, mark, taken)
                  .ifPresent(
                      fault ->
                          findings.add(
                              Findings.error(
                                  FindingCode.ROW_IDS_BAD,
                                  latest.root().paths().plain(file.path()),
                                  latest.version(),
                                  "The table tracks rows, and this file " + fault + ".",
                                  REMEDY))));
    }
  }

  private static Optional<String> faultOf(AddFile file, long mark, NavigableMap<Long, Long> taken) {
    Long first = file.baseRowId();
    long rows = file.numRecords().orElse(1);
    if (first == null) {
      return Optional.of("has no row ids");
    }
    if (rows <= 0) {
      return Optional.empty();
    }
    if (first < 0 || first > mark - rows + 1) {
      return Optional.of("has row ids beyond the high water mark " + mark);
    }
    Map.Entry<Long, Long> before = taken.floorEntry(first + rows - 1);
    taken.merge(first, first + rows - 1, Math::max);
    return before != null && before.getValue() >= first
        ? Optional.of("shares row ids with another")
        : Optional.empty();
  }
}
