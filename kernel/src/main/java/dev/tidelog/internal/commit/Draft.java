package dev.tidelog.internal.commit;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionWriter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at a commit: stamped for one version, and valid for no other. */
final class Draft {
  private static final int REMOVES_AT_ONCE = 1024;

  private final @Nullable LogState previous;
  private final long millis;
  private final CommitInfo info;
  private final List<Action> actions;
  private final RemovedFiles removed;

  /** The lines before the removes, and those after them. */
  private final byte[] before;

  private final byte[] after;

  Draft(
      @Nullable LogState previous,
      long millis,
      CommitInfo info,
      List<Action> actions,
      RemovedFiles removed) {
    this.previous = previous;
    this.millis = millis;
    this.info = info;
    this.actions = actions;
    this.removed = removed;
    // Readers that know a file by its path alone need its remove before an add that replaces it.
    int split =
        removed.isEmpty()
            ? actions.size()
            : (int) actions.stream().takeWhile(action -> !(action instanceof AddFile)).count();
    this.before = ActionWriter.toLines(actions.subList(0, split));
    this.after =
        split == actions.size()
            ? new byte[0]
            : ActionWriter.toLines(actions.subList(split, actions.size()));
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

  /** Returns the actions that describe the table, as opposed to its files and its writers. */
  List<Action> tableActions() {
    return actions.stream()
        .filter(
            action ->
                action instanceof Protocol
                    || action instanceof Metadata
                    || action instanceof DomainMetadata)
        .toList();
  }

  /** Returns the commit's bytes in pieces, so that a large one is never in memory as a whole. */
  private Stream<byte[]> pieces() {
    Stream<byte[]> removes =
        IntStream.iterate(0, from -> from < removed.size(), from -> from + REMOVES_AT_ONCE)
            .mapToObj(
                from -> removed.subList(from, Math.min(from + REMOVES_AT_ONCE, removed.size())))
            .map(
                files ->
                    ActionWriter.toLines(
                        files.stream().map(file -> file.withDeletionTimestamp(millis)).toList()));
    return Stream.concat(Stream.concat(Stream.of(before), removes), Stream.of(after));
  }

  void writeTo(OutputStream out) throws IOException {
    for (Iterator<byte[]> all = pieces().iterator(); all.hasNext(); ) {
      out.write(all.next());
    }
  }

  CommitMark mark(CommitLog log) {
    return CommitMark.written(log, version(), pieces(), info);
  }

  /** Returns the table as this commit leaves it. */
  LogState state(CommitLog log) {
    CommitMark mark = mark(log);
    return previous == null ? LogState.first(log, actions, mark) : previous.next(actions, mark);
  }
}
