package dev.tidelog.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The tables that workloads share. Each is made on first use, and kept. */
record Fixtures(Path folder, int shrink) {
  /** Fills a new folder. */
  interface Maker {
    void make(Path table) throws IOException;
  }

  int size(int full) {
    return Math.max(1, full / shrink);
  }

  /** Returns a log of commits alone. */
  Path log(int commits, int filesPerCommit) throws IOException {
    return kept(
        "log-" + commits + "x" + filesPerCommit, table -> fill(table, commits, filesPerCommit));
  }

  /** Returns the same log with a checkpoint of its last version, which Tidelog wrote. */
  Path checkpointed(int commits, int filesPerCommit) throws IOException {
    return kept(
        "checkpointed-" + commits + "x" + filesPerCommit,
        table -> {
          fill(table, commits, filesPerCommit);
          new TidelogContender().checkpoint(table);
        });
  }

  /** Logs of large commits share their files, which saves time and room in the system's cache. */
  private void fill(Path table, int commits, int filesPerCommit) throws IOException {
    if (filesPerCommit > 1 && commits < LogWorkloads.WIDER_COMMITS) {
      linkCommits(log(LogWorkloads.WIDER_COMMITS, filesPerCommit), table, 0, commits);
    } else {
      SyntheticLog.write(table, commits, filesPerCommit);
    }
  }

  Path kept(String name, Maker maker) throws IOException {
    Path table = folder.resolve(name);
    if (!Files.exists(table)) {
      Path partial = scratch("partial-" + name);
      maker.make(partial);
      Files.move(partial, table);
      flush();
    }
    return table;
  }

  /** Returns a path where nothing is. */
  Path scratch(String name) throws IOException {
    Files.createDirectories(folder);
    return delete(folder.resolve("scratch-" + name));
  }

  /** Writes out what is dirty, so that no later measurement pays for it. */
  static void flush() throws IOException {
    Bench.timed(new ProcessBuilder("sync"));
  }

  /** Gives a table the commits from {@code first} up to and without {@code end} of another. */
  static void linkCommits(Path from, Path to, long first, long end) throws IOException {
    Files.createDirectories(to.resolve("_delta_log"));
    for (long version = first; version < end; version++) {
      Files.createLink(SyntheticLog.commit(to, version), SyntheticLog.commit(from, version));
    }
  }

  static Path delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> paths = Files.walk(tree)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
    return tree;
  }

  /** Makes a table that shares the files of another. */
  static void link(Path source, Path table) throws IOException {
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Path same = table.resolve(source.relativize(path));
        var unused =
            Files.isDirectory(path) ? Files.createDirectories(same) : Files.createLink(same, path);
      }
    }
  }
}
