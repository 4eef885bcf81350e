package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.CommitFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds derived JSON files that were altered in place. Unlike Parquet they have no checksums of
 * their own, and they hold statistics and lists of files that a replay does not vouch for.
 */
public final class AlteredLogFiles {
  private AlteredLogFiles() {}

  /** Returns those of our files that have the name and size of one of theirs, and other bytes. */
  public static List<LogFile> of(LogInventory ours, LogInventory theirs) {
    Map<String, Long> sizes = new HashMap<>();
    theirs.listing().derivedFiles().forEach(file -> sizes.put(file.path(), file.entry().size()));
    return ours.listing().derivedFiles().stream()
        .filter(
            file ->
                !file.path().endsWith(".parquet")
                    && Objects.equals(sizes.get(file.path()), file.entry().size()))
        .filter(file -> hashOf(ours, file.version()).equals(hashOf(theirs, file.version())))
        .filter(file -> differs(ours.root().sha256(file.path()), theirs.root().sha256(file.path())))
        .toList();
  }

  private static Optional<String> hashOf(LogInventory log, long version) {
    return log.commit(version).map(CommitFacts::sha256);
  }

  private static boolean differs(Optional<String> one, Optional<String> other) {
    return one.isPresent() && other.isPresent() && !one.equals(other);
  }
}
