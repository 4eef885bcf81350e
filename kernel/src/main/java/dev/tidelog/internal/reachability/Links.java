package dev.tidelog.internal.reachability;

import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** Finds the file in a table on local disk to which a path leads, by way of any links. */
final class Links {
  private final TableRoot root;
  private final Optional<LogPaths> realRoot;

  Links(TableRoot root) {
    this.root = root;
    URI location = root.store().root();
    this.realRoot =
        "file".equals(location.getScheme()) ? real(location).map(LogPaths::new) : Optional.empty();
  }

  /** Returns the file's own path in the table, or empty if it is missing or lies elsewhere. */
  Optional<String> target(String plainPath) {
    if (realRoot.isEmpty() || plainPath.contains("://") || plainPath.indexOf('\0') >= 0) {
      return Optional.empty();
    }
    String absolute =
        LogPaths.isOutside(plainPath) ? plainPath : root.store().root().getPath() + plainPath;
    return real(URI.create(LogPaths.encode(absolute)))
        .map(file -> realRoot.get().plain(file.toString()))
        .filter(path -> !LogPaths.isOutside(path));
  }

  private static Optional<URI> real(URI file) {
    try {
      // Only the form with three slashes is read as bytes, whatever the locale.
      return Optional.of(Path.of(URI.create("file://" + file.getRawPath())).toRealPath().toUri());
    } catch (IOException leadsNowhere) {
      return Optional.empty();
    }
  }
}
