package dev.tidelog.internal.log;

import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files that rebuild one version: a checkpoint, if any, and every commit after it.
 *
 * @param compactions files that may stand in for runs of those commits
 * @param listedAt the version for which the checkpoint was chosen; the segment grew from there
 * @param usable the checkpoints to choose from, should this one fail
 */
record LogSegment(
    @Nullable Checkpoint checkpoint,
    long version,
    List<LogFile> compactions,
    long listedAt,
    Predicate<Checkpoint> usable) {

  /** Picks the newest usable checkpoint at or before a version. Gaps are the caller's concern. */
  static LogSegment choose(LogListing listing, long version, Predicate<Checkpoint> usable) {
    Checkpoint newest = null;
    for (Checkpoint checkpoint : listing.checkpoints()) {
      if (checkpoint.version() <= version && usable.test(checkpoint)) {
        newest = checkpoint;
      }
    }
    List<LogFile> compactions =
        listing.derivedFiles().stream()
            .filter(file -> file.kind() == LogFile.Kind.COMPACTION)
            .toList();
    return new LogSegment(newest, version, compactions, version, usable);
  }

  /** Returns the checkpoint's version, or -1. */
  long base() {
    return checkpoint == null ? -1 : checkpoint.version();
  }

  /** Returns the path of the oldest file, which a cleanup deletes before any of the others. */
  String foot(CommitLog log) {
    return checkpoint == null ? log.pathOf(0) : checkpoint.path();
  }

  LogSegment upTo(long newVersion) {
    return new LogSegment(checkpoint, newVersion, compactions, listedAt, usable);
  }

  LogSegment withoutCompactions() {
    return new LogSegment(checkpoint, version, List.of(), listedAt, usable);
  }

  /** Returns the usable checkpoints other than this segment's. */
  Predicate<Checkpoint> others() {
    return usable.and(other -> checkpoint == null || !other.path().equals(checkpoint.path()));
  }

  /** Returns the JSON files after the checkpoint, oldest first. */
  Iterator<JsonBlocks.Source> oldestFirst(CommitLog log) {
    return Stream.iterate(
            source(log, base() + 1, version, true),
            source -> source.first() <= version,
            source -> source(log, source.last() + 1, version, true))
        .iterator();
  }

  /** Returns the JSON files from {@code top} down to the checkpoint. */
  Iterator<JsonBlocks.Source> newestFirst(CommitLog log, long top) {
    return Stream.iterate(
            source(log, top, top, false),
            source -> source.last() > base(),
            source -> source(log, source.first() - 1, top, false))
        .iterator();
  }

  /** Returns the longest compaction that starts (or ends) at a version, or else its commit. */
  private JsonBlocks.Source source(CommitLog log, long at, long top, boolean starts) {
    JsonBlocks.Source best = new JsonBlocks.Source(log.pathOf(Math.max(0, at)), at, at);
    for (LogFile file : compactions) {
      boolean fits =
          file.version() > base()
              && file.extent() <= top
              && (starts ? file.version() : file.extent()) == at;
      if (fits && file.extent() - file.version() > best.last() - best.first()) {
        best = new JsonBlocks.Source(file.path(), file.version(), file.extent());
      }
    }
    return best;
  }
}
