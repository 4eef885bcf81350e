package dev.tidelog.internal.recovery.copy;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.Fingerprints;
import dev.tidelog.internal.recovery.NeededFile;
import java.util.Arrays;
import java.util.stream.Stream;

/** Millions of paths in eight bytes each. It may hold a path by chance, one time in 10^12. */
final class PathSet {
  private final long[] hashes;

  /** Consumes a stream of paths. */
  PathSet(Stream<String> paths) {
    this.hashes = paths.mapToLong(Fingerprints::of).toArray();
    Arrays.sort(hashes);
  }

  /** Returns the data and deletion vector files of a version. */
  static PathSet liveIn(LogState state) {
    try (Stream<AddFile> files = state.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      return new PathSet(
          files
              .flatMap(add -> NeededFile.broughtBy(add, state.root().paths()).stream())
              .map(NeededFile::path));
    }
  }

  boolean contains(String path) {
    return Arrays.binarySearch(hashes, Fingerprints.of(path)) >= 0;
  }
}
