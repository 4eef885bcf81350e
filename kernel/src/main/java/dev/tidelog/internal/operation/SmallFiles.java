package dev.tidelog.internal.operation;

import dev.tidelog.error.ConflictException;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.commit.NotAcceptedException;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.WriteSettings;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps down the small files of a writer that commits often. It looks after the first commit and
 * then after every tenth, since a look reads the list of all files.
 */
public final class SmallFiles {
  private static final int COMMITS_BETWEEN_LOOKS = 10;
  private static final int MIN_FILES = 16;

  /**
   * A file is small below this share of the target size. Merging larger ones would hold the writer
   * up.
   */
  private static final int SMALL_SHARE = 16;

  private final TableContext table;
  private long commits;
  private long sinceMillis;

  public SmallFiles(TableContext table) {
    this.table = table;
    this.sinceMillis = table.environment().clock().millis();
  }

  /** Compacts the crowded partitions that have got a file since the last compaction. */
  public void afterCommit() {
    if (commits++ % COMMITS_BETWEEN_LOOKS != 0) {
      return;
    }
    long now = table.environment().clock().millis();
    try {
      if (!CatalogRules.isManaged(table.log().lastSeen())) {
        new OperationRunner(table, WriteSettings.of((before, after) -> {})).run(this::compact);
      }
      sinceMillis = now;
    } catch (ConflictException
        | NotAcceptedException overtakenOrClosed) { // The next look tries again.
    } catch (TidelogException failure) {
      Warnings.warn(
          "The small files of "
              + table.root()
              + " could not be compacted. "
              + failure.getMessage());
    }
  }

  private PreparedChange compact(Job job) {
    long target = job.settings().fileSizeIn(job.basis().metadata());
    try (Stream<AddFile> files = job.basis().files()) {
      Stream<AddFile> crowded =
          Compaction.byPartition(files.filter(file -> file.size() < target / SMALL_SHARE)).stream()
              .filter(
                  small ->
                      small.size() >= MIN_FILES
                          && small.stream()
                              .anyMatch(file -> file.modificationTime() >= sinceMillis))
              .flatMap(List::stream);
      return Compaction.merge(job, Compaction.groups(crowded, target));
    }
  }
}
