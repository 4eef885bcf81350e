package dev.tidelog.internal.recovery;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says who has written a table that is about to require in-commit timestamps of every writer. */
final class WriterLockOut {
  private static final int READS_AHEAD = 16;
  private static final int MAX_NAMES = 20;
  private static final int MAX_NAME_LENGTH = 100;
  private static final String UNNAMED = "a writer that gave no name";

  private WriterLockOut() {}

  static Finding warning(LogState state) {
    Map<String, Long> writers = newestVersionByWriter(state);
    String named =
        writers.entrySet().stream()
            .limit(MAX_NAMES)
            .map(writer -> writer.getKey() + " (last at version " + writer.getValue() + ")")
            .collect(Collectors.joining(", "));
    return Findings.warning(
        FindingCode.WRITERS_LOCKED_OUT,
        null,
        state.version() + 1,
        "Adoption locks out every writer that lacks the table feature inCommitTimestamp, such as delta-rs 1.5.0 and Polars, which writes through it. Readers are not affected."
            + (writers.isEmpty() ? "" : " The history was written by " + named)
            + (writers.size() > MAX_NAMES ? " and " + (writers.size() - MAX_NAMES) + " more" : "")
            + (writers.isEmpty() ? "" : "."),
        "If such a writer must go on, only seal the times, or undo the adoption.");
  }

  /** Returns the writers, the most recent first. */
  private static Map<String, Long> newestVersionByWriter(LogState state) {
    TableRoot root = state.root();
    Map<String, Long> writers = new LinkedHashMap<>();
    try (ReadAhead<Map.Entry<String, Long>> commits =
        root.requestEach(
            CommitLog.of(root).list(0, state.version()).commits().descendingKeySet().iterator(),
            READS_AHEAD,
            version -> Map.entry(writerOf(root, version).orElse(UNNAMED), version))) {
      commits.forEachRemaining(commit -> writers.putIfAbsent(commit.getKey(), commit.getValue()));
    }
    return writers;
  }

  /** Older releases of delta-rs give their name as {@code clientVersion} alone. */
  private static Optional<String> writerOf(TableRoot root, long version) {
    try {
      CommitInfo info = CommitLog.of(root).info(version).orElse(CommitInfo.NONE);
      return Stream.of("engineInfo", "clientVersion")
          .map(info.json()::text)
          .filter(Objects::nonNull)
          .filter(name -> !name.isBlank())
          .map(name -> name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)))
          .findFirst();
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
