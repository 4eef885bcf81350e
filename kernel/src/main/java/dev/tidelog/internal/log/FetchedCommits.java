package dev.tidelog.internal.log;

import dev.tidelog.internal.io.ReadAhead;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The commits that one operation has fetched from a remote store, so that its second pass over them
 * costs no request. It starts empty, and so is as fresh as the operation. What does not fit is
 * fetched again, and so is everything on local disk. It is safe for many threads.
 */
public final class FetchedCommits {
  private static final long MAX_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** What holding a commit costs beside its bytes. */
  private static final int OVERHEAD = 400;

  private final CommitLog log;
  private final Map<Long, CommitFile> held = new ConcurrentHashMap<>();
  private final AtomicLong room;

  public FetchedCommits(CommitLog log) {
    this.log = log;
    this.room = new AtomicLong(log.root().isLocal() ? 0 : MAX_BYTES);
  }

  /** Returns a commit, or empty if it is missing. */
  public Optional<CommitFile> get(long version) {
    CommitFile known = held.get(version);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<CommitFile> fetched = CommitFile.fetch(log, version);
    fetched
        .filter(
            file ->
                file.linesInMemory().isPresent()
                    && room.addAndGet(-OVERHEAD - file.heldBytes()) >= 0)
        .ifPresent(file -> held.put(version, file));
    return fetched;
  }

  /** Returns some commits in order, fetching a remote store's side by side. Close the result. */
  public ReadAhead<Optional<CommitFile>> each(Iterator<Long> versions) {
    return log.root().requestEach(versions, 1, this::get);
  }

  Optional<ActionLines> linesInMemory(JsonBlocks.Source source) {
    return Optional.ofNullable(source.isCommit() ? held.get(source.last()) : null)
        .flatMap(CommitFile::linesInMemory);
  }
}
