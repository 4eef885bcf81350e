package dev.tidelog.internal.log;

import dev.tidelog.history.VersionRange;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/** What one listing of the log found, from some version on. */
public final class LogListing {
  private final NavigableMap<Long, Entry> commits = new TreeMap<>();
  private final List<Checkpoint> checkpoints = new ArrayList<>();
  private final List<LogFile> derived = new ArrayList<>();
  private final Map<List<Long>, List<Entry>> parts = new HashMap<>();

  private LogListing() {}

  /** Lists from a version up to, and without, the first file at which {@code stop} holds. */
  static LogListing until(CommitLog log, long first, BiPredicate<LogListing, LogFile> stop) {
    LogListing listing = new LogListing();
    log.forEachFile(first, file -> !stop.test(listing, file) && listing.add(file));
    return listing;
  }

  private boolean add(LogFile file) {
    if (file.kind() == LogFile.Kind.COMMIT) {
      commits.put(file.version(), file.entry());
      return true;
    }
    if (file.kind() == LogFile.Kind.CHECKPOINT) {
      checkpoints.add(new Checkpoint(file.version(), List.of(file.entry())));
    } else if (file.kind() == LogFile.Kind.CHECKPOINT_PART) {
      List<Entry> found =
          parts.computeIfAbsent(List.of(file.version(), file.extent()), key -> new ArrayList<>());
      found.add(file.entry());
      if (found.size() == file.extent()) {
        checkpoints.add(new Checkpoint(file.version(), List.copyOf(found)));
      }
    }
    return derived.add(file);
  }

  public NavigableMap<Long, Entry> commits() {
    return Collections.unmodifiableNavigableMap(commits);
  }

  /** Returns the complete checkpoints, oldest first. A version may have several. */
  public List<Checkpoint> checkpoints() {
    return Collections.unmodifiableList(checkpoints);
  }

  /** Returns every file but the commits, in order of name, with incomplete checkpoints' parts. */
  public List<LogFile> derivedFiles() {
    return Collections.unmodifiableList(derived);
  }

  /** Returns the versions at which a multi-part checkpoint lacks a part. */
  public List<Long> incompleteCheckpoints() {
    return parts.entrySet().stream()
        .filter(entry -> entry.getValue().size() < entry.getKey().get(1))
        .map(entry -> entry.getKey().get(0))
        .sorted()
        .toList();
  }

  /** Returns the newest version with a commit or a complete checkpoint, or -1. */
  public long latestVersion() {
    return Math.max(
        commits.isEmpty() ? -1 : commits.lastKey(),
        checkpoints.isEmpty() ? -1 : checkpoints.get(checkpoints.size() - 1).version());
  }

  /** Finds the first start that a commit backs. A slow writer can leave a lone old checkpoint. */
  public Optional<Long> start() {
    if (commits.containsKey(0L)) {
      return Optional.of(0L);
    }
    return checkpoints.stream()
        .map(Checkpoint::version)
        .filter(version -> commits.containsKey(version) || commits.containsKey(version + 1))
        .findFirst();
  }

  /**
   * Returns the versions that the listed names could rebuild, supposing that each file is sound.
   */
  public List<VersionRange> rebuildable() {
    TreeSet<Long> starts = new TreeSet<>();
    checkpoints.forEach(checkpoint -> starts.add(checkpoint.version()));
    if (commits.containsKey(0L)) {
      starts.add(0L);
    }
    List<VersionRange> ranges = new ArrayList<>();
    for (Long first = starts.ceiling(0L); first != null; ) {
      long last = first;
      while (commits.containsKey(last + 1) || starts.contains(last + 1)) {
        last++;
      }
      ranges.add(new VersionRange(first, last));
      first = starts.higher(last);
    }
    return ranges;
  }
}
