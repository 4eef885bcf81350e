package dev.tidelog.internal.housekeeping;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitFiles;
import dev.tidelog.internal.log.LogState;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the data, deletion vector and change files that the log names, as the log spells them. */
final class Mentions {
  private Mentions() {}

  static void of(Action action, Consumer<String> logPaths) {
    if (action instanceof FileAction file) {
      logPaths.accept(file.path());
      DeletionVector vector = file.deletionVector();
      if (vector != null) {
        vector.path().ifPresent(logPaths);
      }
    } else if (action instanceof ChangeFile change) {
      logPaths.accept(change.path());
    }
  }

  /** Visits the files that a version reads. */
  static void ofLiveFiles(LogState state, Consumer<String> logPaths) {
    try (Stream<AddFile> files = state.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      files.forEach(file -> of(file, logPaths));
    }
  }

  /** Visits the files that a commit names, and tells whether the commit is there. */
  static boolean ofCommit(TableRoot root, long version, Consumer<String> logPaths) {
    Optional<Stream<Action>> commit = CommitFiles.actions(root, version);
    if (commit.isPresent()) {
      try (Stream<Action> actions = commit.get()) {
        actions.forEach(action -> of(action, logPaths));
      }
    }
    return commit.isPresent();
  }
}
