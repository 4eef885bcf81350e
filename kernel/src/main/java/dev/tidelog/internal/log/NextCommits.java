package dev.tidelog.internal.log;

import dev.tidelog.internal.io.ReadAhead;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Reads the commits after a version until one is missing. A handle is mostly up to date, so the
 * first request goes alone. Once it finds a commit on a remote store, the next go out in growing
 * groups.
 */
final class NextCommits {
  private static final int GROWTH = 4;

  /** A commit's mark, and its lines unless it has gone since. */
  record Found(CommitMark mark, Supplier<Optional<ActionLines>> lines) {}

  private final CommitLog log;
  private final int largestGroup;
  private final Deque<Optional<Found>> ready = new ArrayDeque<>();
  private long next;
  private int group = 1;

  NextCommits(CommitLog log, long after) {
    this.log = log;
    this.next = after + 1;
    // Each look past the end of a managed log is a question to its catalog.
    this.largestGroup = log instanceof CatalogCommitLog ? 1 : log.root().requestsAtOnce(1);
  }

  /** Returns the next commit, or empty at the end of the log. */
  Optional<Found> next() {
    if (largestGroup == 1) {
      return read(next++);
    }
    if (ready.isEmpty()) {
      try (ReadAhead<Optional<Found>> commits =
          log.root().requestEach(LongStream.range(next, next + group).iterator(), 1, this::read)) {
        commits.forEachRemaining(ready::add);
      }
      next += group;
      group = Math.min(largestGroup, group * GROWTH);
    }
    return ready.remove();
  }

  private Optional<Found> read(long version) {
    if (log.root().isLocal()) {
      return log.locate(version)
          .flatMap(path -> ActionLines.open(log.root(), path))
          .map(
              lines ->
                  new Found(new CommitMark(log, version, lines.start()), () -> Optional.of(lines)));
    }
    return CommitFile.fetch(log, version).map(file -> new Found(file.mark(), file::lines));
  }
}
