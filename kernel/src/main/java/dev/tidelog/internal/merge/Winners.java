package dev.tidelog.internal.merge;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.PathSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the commits that came before a merge could commit, for what they mean to it. A merge
 * depends only on the files that it changes, and on those whose rows keep a source row from being
 * inserted. Whatever happens to any other file that it has seen cannot alter its result.
 */
final class Winners {
  private final LogState basis;
  private final LogPaths paths;
  private final boolean ignoresBlindAppends;
  private final PathSet changed = new PathSet();
  private final PathSet reliedOn = new PathSet();
  private LogState seen;

  /**
   * A merge with a source heeds every append, whatever the isolation level, or it could insert a
   * key twice.
   */
  Winners(LogState basis, boolean hasNoSource) {
    this.basis = basis;
    this.seen = basis;
    this.paths = basis.root().paths();
    this.ignoresBlindAppends =
        hasNoSource
            && "WriteSerializable"
                .equalsIgnoreCase(
                    basis.metadata().configuration().get(TableProperties.ISOLATION_LEVEL));
  }

  void changes(AddFile file) {
    changed.add(paths.plain(file.path()));
  }

  void reliesOn(AddFile file) {
    reliedOn.add(paths.plain(file.path()));
  }

  /**
   * Returns the files with rows that the merge has yet to see, or empty if it has to start again.
   *
   * @param redefines whether the merge commits metadata, which would undo any winner's
   */
  Optional<Collection<AddFile>> addedUpTo(LogState head, boolean redefines) {
    if (head.isSameCommitAs(seen)) {
      return Optional.of(List.of());
    }
    if (head.version() <= seen.version()
        || !head.protocol().equals(basis.protocol())
        || !accepts(head.metadata(), redefines)) {
      return Optional.empty();
    }
    Map<String, AddFile> unseen = new LinkedHashMap<>();
    for (long version = seen.version() + 1; version <= head.version(); version++) {
      Optional<Stream<Action>> commit = basis.log().actions(version);
      if (commit.isEmpty()) {
        return Optional.empty();
      }
      try (Stream<Action> actions = commit.get()) {
        if (!follow(actions.iterator(), unseen, redefines)) {
          return Optional.empty();
        }
      }
    }
    // After a resync, the commits that follow a version's number belong to another history.
    boolean sameHistory = seen.stillHolds();
    seen = head;
    return sameHistory ? Optional.of(unseen.values()) : Optional.empty();
  }

  private boolean follow(Iterator<Action> commit, Map<String, AddFile> unseen, boolean redefines) {
    List<AddFile> added = new ArrayList<>();
    boolean blind = false;
    boolean movesUnseen = false;
    boolean movesReliedOn = false;
    while (commit.hasNext()) {
      Action action = commit.next();
      if (action instanceof CommitInfo info) {
        blind = info.isBlindAppend();
      } else if (action instanceof Metadata metadata && !accepts(metadata, redefines)) {
        return false;
      } else if (action instanceof AddFile add) {
        added.add(add);
      } else if (action instanceof RemoveFile remove) {
        String path = paths.plain(remove.path());
        if (changed.contains(path) || (remove.dataChange() && reliedOn.contains(path))) {
          return false;
        }
        movesReliedOn |= reliedOn.contains(path);
        movesUnseen |= unseen.remove(path) != null;
      }
    }
    for (AddFile add : added) {
      String path = paths.plain(add.path());
      if (changed.contains(path)) {
        return false;
      }
      // A compaction's files take over from those that it removed. Seeing a row twice does no harm.
      if (!add.dataChange() && movesReliedOn) {
        reliedOn.add(path);
      }
      if (add.dataChange()
          ? !(blind && ignoresBlindAppends)
          : (movesUnseen || unseen.containsKey(path))) {
        unseen.put(path, add);
      }
    }
    return true;
  }

  private boolean accepts(Metadata winning, boolean redefines) {
    return winning.equals(basis.metadata())
        || (!redefines && withoutPins(winning).equals(withoutPins(basis.metadata())));
  }

  private static Metadata withoutPins(Metadata metadata) {
    Map<String, String> properties = new HashMap<>(metadata.configuration());
    properties.keySet().removeIf(key -> key.startsWith(TableProperties.PIN_PREFIX));
    return metadata.withConfiguration(properties);
  }
}
