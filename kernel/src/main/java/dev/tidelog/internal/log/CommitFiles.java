package dev.tidelog.internal.log;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads single commits. A result is empty if the commit file is missing. */
public final class CommitFiles {
  private CommitFiles() {}

  /** Streams a commit's actions in order. A torn or empty file fails with {@code CORRUPT_LOG}. */
  public static Optional<Stream<Action>> actions(TableRoot root, long version) {
    return actions(root, LogFile.commitPath(version));
  }

  /** Streams the actions of any log file of JSON lines. */
  public static Optional<Stream<Action>> actions(TableRoot root, String path) {
    return ActionLines.open(root, path).map(lines -> lines.stream(ActionLines.Decoder.ALL));
  }

  /**
   * Returns a commit's provenance, or {@link CommitInfo#NONE}. That takes one small read where it
   * comes first, as it should; a commit that was reordered by hand is searched.
   */
  public static Optional<CommitInfo> info(TableRoot root, long version) {
    return CommitMark.read(root, version).flatMap(mark -> mark.info(root));
  }

  static Optional<CommitInfo> search(TableRoot root, long version) {
    return ActionLines.open(root, LogFile.commitPath(version))
        .map(
            lines ->
                lines.stream(ActionLines.Decoder.TABLE_ACTIONS)
                    .filter(CommitInfo.class::isInstance)
                    .map(CommitInfo.class::cast)
                    .findFirst()
                    .orElse(CommitInfo.NONE));
  }
}
