package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionWriter;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.storage.Content;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt at a commit: stamped for one version, and valid for no other. */
final class Draft {
  private final @Nullable LogState previous;
  private final long millis;
  private final CommitInfo info;
  private final List<Action> actions;
  private final byte[] bytes;

  Draft(@Nullable LogState previous, long millis, CommitInfo info, List<Action> actions) {
    this.previous = previous;
    this.millis = millis;
    this.info = info;
    this.actions = actions;
    this.bytes = ActionWriter.toLines(actions);
  }

  /** Returns the state that the commit follows, or null if it creates the table. */
  @Nullable LogState previous() {
    return previous;
  }

  long version() {
    return previous == null ? 0 : previous.version() + 1;
  }

  long millis() {
    return millis;
  }

  CommitInfo info() {
    return info;
  }

  List<AppTransaction> applications() {
    return actions.stream()
        .filter(AppTransaction.class::isInstance)
        .map(AppTransaction.class::cast)
        .toList();
  }

  Content content() {
    return Content.of(bytes);
  }

  String sha256() {
    return Sha256.of(bytes);
  }

  /** Returns the table as this commit leaves it. */
  LogState state(CommitLog log) {
    CommitMark mark = CommitMark.written(log, version(), bytes, info);
    return previous == null ? LogState.first(log, actions, mark) : previous.next(actions, mark);
  }
}
