package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.SameBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What data files show about two tables whose logs have no commit in common. */
public final class FileEvidence {
  private static final int SAMPLE = 100;

  private FileEvidence() {}

  /**
   * Tells whether a commit was made in another table too: it only adds files, and the other holds
   * the first of them. A commit that removes or restores could name a file from before a fork.
   */
  static boolean showsCommit(TableRoot root, long version, TableRoot other) {
    List<AddFile> first = new ArrayList<>();
    boolean[] onlyAppends = {false};
    Findings.damageIn(
        () -> {
          try (Stream<Action> actions =
              CommitLog.of(root).actions(version).orElse(Stream.empty())) {
            onlyAppends[0] =
                actions.allMatch(
                    action -> {
                      if (action instanceof AddFile add && first.isEmpty()) {
                        first.add(add);
                      }
                      return fitsAnAppend(action);
                    });
          }
        });
    return onlyAppends[0] && first.stream().anyMatch(add -> isInBoth(add, root, other));
  }

  /** Tells whether a folder holds most of a sample of a table's live files. */
  public static boolean showsTable(TableRoot table, TableRoot folder) {
    List<AddFile> sample = new ArrayList<>();
    Findings.damageIn(
        () -> {
          try (Stream<AddFile> files =
              CommitLog.of(table)
                  .states()
                  .latest()
                  .files(FileProjection.FILES_WITHOUT_STATISTICS)) {
            files.limit(SAMPLE).forEach(sample::add);
          }
        });
    long found = sample.stream().filter(add -> isInBoth(add, table, folder)).count();
    return found > 0 && found * 2 >= sample.size();
  }

  private static boolean fitsAnAppend(Action action) {
    if (action instanceof FileAction file) {
      return file instanceof AddFile && file.dataChange();
    }
    return !(action instanceof CommitInfo info && info.isRestore());
  }

  private static boolean isInBoth(AddFile add, TableRoot root, TableRoot other) {
    NeededFile file = NeededFile.data(add, root.paths());
    if (file.isOutside() || file.isUnsafe()) {
      return false;
    }
    return file.hasUniqueName()
        ? other.sizeOf(file.path()) == file.size()
        : new SameBytes(file.path()).in(root, other);
  }
}
