package dev.tidelog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.storage.Entry;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The parsed file actions of a handle's newest commits, so that a second scan reads none of them.
 *
 * <p>All of them belong to one history: a replay adds what it has read only once it has confirmed
 * that its version stood from start to end, and uses the cache only if that agrees with its
 * version. The garbage collector may empty the cache.
 */
public final class CommitCache {
  /** The size of the commits' files. Parsed, they take about three times as much. */
  static final long MAX_BYTES = 8 << 20;

  /** What a commit counts for at least, which bounds their number too. */
  private static final long MIN_BYTES = 1 << 10;

  /** After this long, a listing shows which commits were fixed by hand. */
  private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

  private record Parsed(CommitMark mark, List<Action> actions, long size, Instant read) {}

  private record Contents(NavigableMap<Long, Parsed> commits, Instant checked) {}

  private final CommitLog log;
  private volatile SoftReference<@Nullable Contents> contents = new SoftReference<>(null);

  CommitCache(CommitLog log) {
    this.log = log;
  }

  void clear() {
    contents.clear();
  }

  /** Starts a replay, with the commits that are known to lead to its state. */
  Replay replayOf(LogState state) {
    Instant now = log.root().environment().clock().instant();
    Contents known = contents.get();
    if (known != null && Duration.between(known.checked(), now).abs().compareTo(TRUSTED_FOR) >= 0) {
      known = unchanged(known, now);
      contents = new SoftReference<>(known);
    }
    return new Replay(
        this,
        known != null && leadsTo(known, state) ? known : new Contents(new TreeMap<>(), now),
        now);
  }

  private boolean leadsTo(Contents known, LogState state) {
    Map.Entry<Long, Parsed> newest = known.commits().floorEntry(state.version());
    return newest != null
        && newest.getKey() > state.segment().base()
        && (newest.getKey() == state.version() ? state.mark() : log.mark(newest.getKey()))
            .filter(newest.getValue().mark()::matches)
            .isPresent();
  }

  private Contents unchanged(Contents known, Instant now) {
    NavigableMap<Long, Parsed> commits = new TreeMap<>(known.commits());
    if (!commits.isEmpty()) {
      Map<Long, Entry> files = log.list(commits.firstKey(), commits.lastKey()).commits();
      commits
          .entrySet()
          .removeIf(
              commit -> {
                Entry file = files.get(commit.getKey());
                return file == null
                    || file.size() != commit.getValue().size()
                    || file.modified().isAfter(commit.getValue().read());
              });
    }
    return new Contents(commits, now);
  }

  /** One replay's use of the cache. */
  static final class Replay {
    /** Recalls nothing and keeps nothing. */
    static final Replay NONE =
        new Replay(null, new Contents(new TreeMap<>(), Instant.MIN), Instant.MIN);

    private final @Nullable CommitCache cache;
    private final Contents known;
    private final Instant started;
    private final Map<Long, Parsed> read = new ConcurrentHashMap<>();
    private long reserved;

    private Replay(@Nullable CommitCache cache, Contents known, Instant started) {
      this.cache = cache;
      this.known = known;
      this.started = started;
    }

    Optional<List<Action>> recall(JsonBlocks.Source source) {
      return Optional.ofNullable(source.isCommit() ? known.commits().get(source.last()) : null)
          .map(Parsed::actions);
    }

    boolean holdsEveryCommitOf(LogSegment segment) {
      return cache != null
          && known.commits().subMap(segment.base(), false, segment.version(), true).size()
              == segment.version() - segment.base();
    }

    /**
     * Tells whether there is room for a commit, which must then be {@linkplain #parse parsed} here.
     */
    boolean reserve(JsonBlocks.Source source, ActionLines lines) {
      if (cache == null || !source.isCommit() || reserved + weight(lines.size()) > MAX_BYTES) {
        return false;
      }
      reserved += weight(lines.size());
      return true;
    }

    /**
     * Parses all of a commit's file actions, whatever this replay needs of them. Runs on any
     * thread.
     */
    List<Action> parse(JsonBlocks.Source source, ActionLines lines) {
      List<Action> actions =
          lines.stream(ActionLines.Decoder.files(FileProjection.EVERYTHING)).toList();
      CommitMark mark = new CommitMark(requireNonNull(cache).log, source.last(), lines.start());
      read.put(source.last(), new Parsed(mark, actions, lines.size(), started));
      return actions;
    }

    /** Adds what was read to the cache, and lets the oldest commits go. Call it once confirmed. */
    void keep() {
      if (cache == null || read.isEmpty()) {
        return;
      }
      NavigableMap<Long, Parsed> commits = new TreeMap<>(known.commits());
      commits.putAll(read);
      long bytes = commits.values().stream().mapToLong(commit -> weight(commit.size())).sum();
      while (bytes > MAX_BYTES) {
        bytes -= weight(commits.pollFirstEntry().getValue().size());
      }
      cache.contents = new SoftReference<>(new Contents(commits, known.checked()));
    }

    private static long weight(long size) {
      return Math.max(size, MIN_BYTES);
    }
  }
}
