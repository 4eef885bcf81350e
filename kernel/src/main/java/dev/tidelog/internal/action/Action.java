package dev.tidelog.internal.action;

import dev.tidelog.internal.io.LogPaths;
import org.jspecify.annotations.Nullable;

/** One line of a commit, or one row of a checkpoint. */
public sealed interface Action
    permits FileAction,
        ChangeFile,
        Metadata,
        Protocol,
        AppTransaction,
        DomainMetadata,
        CommitInfo,
        Sidecar,
        CheckpointMetadata {
  /**
   * Returns what an action reconciles on, or null if it does not. Of two with one key, the later
   * wins.
   */
  static @Nullable String keyOf(Action action, LogPaths paths) {
    if (action instanceof FileAction file) {
      return "the file " + file.key(paths);
    } else if (action instanceof AppTransaction transaction) {
      return "the application " + transaction.appId();
    } else if (action instanceof DomainMetadata domain) {
      return "the domain " + domain.domain();
    } else if (action instanceof Metadata) {
      return "the metadata";
    }
    return action instanceof Protocol ? "the protocol" : null;
  }
}
