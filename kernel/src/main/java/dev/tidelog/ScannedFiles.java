package dev.tidelog;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ConflictException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files that a transaction took from scans. Its commit is checked only against the versions
 * after its snapshot, so what happened between an older scan and that snapshot is checked here.
 */
final class ScannedFiles {
  private final LogState snapshot;
  private final LogPaths paths;
  private final List<DataFile> removed = new ArrayList<>();
  private final List<DataFile> added = new ArrayList<>();
  private final IdentityHashMap<LogState, Boolean> covered = new IdentityHashMap<>();

  ScannedFiles(LogState snapshot) {
    this.snapshot = snapshot;
    this.paths = snapshot.root().paths();
  }

  void remove(DataFile file) {
    removed.add(file);
  }

  void addAgain(DataFile file) {
    added.add(file);
  }

  /**
   * Fails if a removed file is no longer live as it was scanned, or if a file that is added again
   * would stand beside itself under a newer deletion vector.
   */
  void requireCurrent() {
    List<DataFile> oldRemoved = removed.stream().filter(this::predatesSnapshot).toList();
    List<DataFile> oldAdded = added.stream().filter(this::predatesSnapshot).toList();
    if (oldRemoved.isEmpty() && oldAdded.isEmpty()) {
      return;
    }
    Map<String, String> live = liveKeys(Stream.concat(oldRemoved.stream(), oldAdded.stream()));
    for (DataFile file : oldRemoved) {
      if (!key(file).equals(live.get(file.path()))) {
        throw changed(ConflictException.Kind.REMOVED_TWICE, file);
      }
    }
    removed.forEach(file -> live.remove(file.path()));
    for (DataFile file : oldAdded) {
      if (!key(file).equals(live.getOrDefault(file.path(), key(file)))) {
        throw changed(ConflictException.Kind.REMOVED_WHAT_WAS_READ, file);
      }
    }
  }

  private boolean predatesSnapshot(DataFile file) {
    return !covered.computeIfAbsent(
        requireNonNull(file.state()),
        scanned ->
            scanned.isSameCommitAs(snapshot)
                || (scanned.version() > snapshot.version() && scanned.stillHolds()));
  }

  /** Returns, by plain path, the key under which each of some files is live in the snapshot. */
  private Map<String, String> liveKeys(Stream<DataFile> files) {
    Set<String> wanted = files.map(DataFile::path).collect(Collectors.toSet());
    Map<String, String> keys = new HashMap<>();
    try (Stream<AddFile> live = snapshot.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      live.filter(file -> wanted.contains(paths.plain(file.path())))
          .forEach(file -> keys.put(paths.plain(file.path()), file.key(paths)));
    }
    return keys;
  }

  private String key(DataFile file) {
    return file.action().key(paths);
  }

  private ConflictException changed(ConflictException.Kind kind, DataFile file) {
    return new ConflictException(
        kind,
        snapshot.version(),
        "no longer holds "
            + file
            + " as the scan of version "
            + requireNonNull(file.state()).version()
            + " found it");
  }
}
