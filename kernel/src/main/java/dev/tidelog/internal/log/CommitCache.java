package dev.tidelog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Entry;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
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
 * From a remote store, it also keeps a small checkpoint.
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

  /** A remote checkpoint up to this size is fetched in one request, and kept as it is stored. */
  private static final int MAX_CHECKPOINT_BYTES = 4 << 20;

  /** After this long, a listing shows which commits were fixed by hand. */
  private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

  private record Parsed(CommitMark mark, List<Action> actions, long size, Instant read) {}

  private record Contents(NavigableMap<Long, Parsed> commits, Instant checked) {}

  private record KeptCheckpoint(Entry file, ByteBuffer bytes, Instant read) {}

  private final CommitLog log;
  private volatile SoftReference<@Nullable KeptCheckpoint> checkpoint = new SoftReference<>(null);
  private volatile SoftReference<@Nullable Contents> contents = new SoftReference<>(null);

  CommitCache(CommitLog log) {
    this.log = log;
  }

  void clear() {
    contents.clear();
    checkpoint.clear();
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

  /** Starts the load of a handle's latest state, which keeps what it fetches for the first scan. */
  Replay loadOfLatest() {
    Instant now = log.root().environment().clock().instant();
    Replay replay = new Replay(this, new Contents(new TreeMap<>(), now), now);
    replay.isLoad = true;
    return replay;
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
    private final @Nullable KeptCheckpoint knownCheckpoint;
    private @Nullable KeptCheckpoint readCheckpoint;
    private @Nullable FetchedCommits fetched;
    private boolean isLoad;
    private long reserved;

    private Replay(@Nullable CommitCache cache, Contents known, Instant started) {
      this.cache = cache;
      this.known = known;
      this.started = started;
      KeptCheckpoint kept = cache == null ? null : cache.checkpoint.get();
      this.knownCheckpoint =
          kept != null && Duration.between(kept.read(), started).abs().compareTo(TRUSTED_FOR) < 0
              ? kept
              : null;
    }

    /** Returns a replay that keeps nothing, and reads the commits that an operation has fetched. */
    static Replay of(FetchedCommits commits) {
      Replay replay = new Replay(null, NONE.known, NONE.started);
      replay.fetched = commits;
      return replay;
    }

    Optional<ActionLines> fetched(JsonBlocks.Source source) {
      return fetched == null ? Optional.empty() : fetched.linesInMemory(source);
    }

    /** Tells whether a checkpoint was in the cache before this replay began. */
    boolean holds(@Nullable Checkpoint base) {
      return !isLoad
          && base != null
          && knownCheckpoint != null
          && base.parts().equals(List.of(knownCheckpoint.file()));
    }

    /** Opens a checkpoint, from memory if it is small and remote. */
    CheckpointReader open(TableRoot root, Checkpoint base) {
      Entry file = base.parts().get(0);
      if (holds(base)) {
        return new CheckpointReader(root, base, requireNonNull(knownCheckpoint).bytes().array());
      }
      if (cache == null
          || root.isLocal()
          || base.parts().size() > 1
          || file.size() > MAX_CHECKPOINT_BYTES
          || !file.path().endsWith(".parquet")) {
        return new CheckpointReader(root, base);
      }
      Optional<byte[]> bytes =
          root.readStart(file.path(), (int) file.size()).filter(all -> all.length == file.size());
      readCheckpoint =
          bytes.map(all -> new KeptCheckpoint(file, ByteBuffer.wrap(all), started)).orElse(null);
      return new CheckpointReader(root, base, bytes.orElse(null));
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
      if (cache == null
          || !source.isCommit()
          || (isLoad && lines.blocks() > 1)
          || reserved + weight(lines.size()) > MAX_BYTES) {
        return false;
      }
      reserved += weight(lines.size());
      return true;
    }

    /** Returns a reserved commit's actions, and notes its file actions. Runs on any thread. */
    List<Action> parse(JsonBlocks.Source source, ActionLines lines, ActionLines.Decoder wanted) {
      if (!isLoad) {
        return parseFiles(source, lines);
      }
      try {
        parseFiles(source, lines);
      } catch (TidelogException e) {
        // A load needs no file action. The scan that needs this one will report it.
        if (!LogErrors.isDamage(e)) {
          throw e;
        }
      }
      return lines.block(0, wanted);
    }

    /** Parses all of a commit's file actions, whatever this replay needs of them. */
    private List<Action> parseFiles(JsonBlocks.Source source, ActionLines lines) {
      List<Action> actions =
          lines.stream(ActionLines.Decoder.files(FileProjection.EVERYTHING)).toList();
      CommitMark mark = new CommitMark(requireNonNull(cache).log, source.last(), lines.start());
      read.put(source.last(), new Parsed(mark, actions, lines.size(), started));
      return actions;
    }

    /** Tells whether {@link #keep} would add anything. */
    boolean hasNews() {
      return readCheckpoint != null || !read.isEmpty();
    }

    /** Adds what was read to the cache, and lets the oldest commits go. Call it once confirmed. */
    void keep() {
      if (cache != null && readCheckpoint != null) {
        cache.checkpoint = new SoftReference<>(readCheckpoint);
      }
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
