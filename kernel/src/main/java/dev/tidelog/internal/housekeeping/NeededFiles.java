package dev.tidelog.internal.housekeeping;

import dev.tidelog.internal.io.LogPaths;

/** The files that a vacuum must spare, however the log spells them. */
final class NeededFiles {
  private final LogPaths paths;
  private final FoldedPathSet inside = new FoldedPathSet();
  private final FoldedPathSet outsideNames = new FoldedPathSet();
  private boolean reachesOutside;

  NeededFiles(LogPaths paths) {
    this.paths = paths;
  }

  void add(String logPath) {
    String plain = paths.plain(logPath);
    if (LogPaths.isOutside(plain)) {
      // It may be this table under another host, mount or link, so its name is spared everywhere.
      outsideNames.add(name(plain));
      reachesOutside = true;
    } else {
      inside.add(plain);
    }
  }

  void addPlain(String path) {
    inside.add(path);
  }

  boolean contains(String path) {
    return inside.contains(path) || (reachesOutside && outsideNames.contains(name(path)));
  }

  boolean reachesOutside() {
    return reachesOutside;
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
