package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitFiles;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.internal.log.StateLoader;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.recovery.CommitContent;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.NeededFile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Where a replica's history leaves its source's.
 *
 * @param version the first version that is, or may be, the replica's own
 * @param reason completes "the replica has forked at version N: ..."
 */
record Fork(long version, String reason) {
  /** Finds the fork, if there is one. Fails if the replica is another table. */
  static Optional<Fork> find(
      TableRoot source, LogState head, TableRoot replica, Standing standing) {
    LogListing ours = standing.replica();
    if (ours.latestVersion() < 0) {
      return Optional.empty();
    }
    if (standing.settled() < 0) {
      requireSameTable(source, head, replica, standing);
    }
    long agreed = standing.settled();
    List<Long> shared =
        standing.commits().tailMap(agreed, false).keySet().stream()
            .filter(ours.commits()::containsKey)
            .toList();
    NavigableMap<Long, CommitFacts> originals = CommitFacts.readAll(source, shared);
    for (CommitFacts copy : CommitFacts.readAll(replica, shared).values()) {
      CommitFacts original = originals.get(copy.version());
      if (original == null) {
        throw new SourceMoved();
      }
      if (CommitContent.isSame(source, original, replica, copy)) {
        agreed = copy.version();
      } else if (!original.sha256().equals(standing.amended().get(copy.version()))) {
        long first =
            agreed < 0 ? Math.min(copy.version(), firstUnvouched(standing)) : copy.version();
        return Optional.of(
            new Fork(first, "the two commits of version " + copy.version() + " differ"));
      }
    }
    long latest = standing.source().latestVersion();
    if (ours.latestVersion() > latest) {
      return Optional.of(
          new Fork(
              latest + 1,
              "it goes on to version "
                  + ours.latestVersion()
                  + ", and the source ends at "
                  + latest));
    }
    return agreed < 0 ? acrossAHole(source, replica, standing) : Optional.empty();
  }

  /** With no commit in common, only the manifest, the hash chain and the times can tell. */
  private static Optional<Fork> acrossAHole(
      TableRoot source, TableRoot replica, Standing standing) {
    long last = standing.replica().latestVersion();
    Long next = standing.commits().higherKey(last);
    Optional<CommitFacts> ours = CommitFacts.read(replica, last);
    Optional<CommitFacts> theirs = next == null ? Optional.empty() : CommitFacts.read(source, next);
    if (ours.isEmpty() || theirs.isEmpty()) {
      return Optional.empty();
    }
    boolean adjacent = theirs.get().version() == last + 1;
    if (adjacent && ours.get().sha256().equals(theirs.get().previousHash())) {
      return Optional.empty();
    }
    long unvouched = firstUnvouched(standing);
    boolean vouched = unvouched > last;
    boolean written = !vouched && standing.manifest().filter(own -> own.claimed() >= 0).isPresent();
    boolean fits =
        adjacent ? theirs.get().mayFollow(ours.get()) : theirs.get().isNotStampedBefore(ours.get());
    return vouched || (fits && !written)
        ? Optional.empty()
        : Optional.of(
            new Fork(
                unvouched,
                "it holds commits that no copy brought, and the source has cleaned up its own of those versions"));
  }

  /** Returns the replica's first version that no copy of ours is known to have brought. */
  private static long firstUnvouched(Standing standing) {
    return standing.manifest().map(ReplicaManifest::claimed).orElse(-1L) + 1;
  }

  private static void requireSameTable(
      TableRoot source, LogState head, TableRoot replica, Standing standing) {
    Optional<LogState> ours = new TableLog(replica).newestSound();
    Optional<String> id =
        ours.map(state -> state.metadata().id())
            .or(() -> standing.manifest().map(ReplicaManifest::tableId));
    if (id.isEmpty() || id.get().equals(head.metadata().id())) {
      return;
    }
    // Old engines gave a table a new id when they replaced it.
    long version = ours.map(LogState::version).orElse(-1L);
    boolean rebuildable =
        standing.source().rebuildable().stream().anyMatch(range -> range.contains(version));
    if (!rebuildable || !new StateLoader(source).at(version).metadata().id().equals(id.get())) {
      throw new TidelogException(
          ErrorCode.REPLICA_DIVERGED,
          replica
              + " is another table (id "
              + id.get()
              + ") than "
              + source
              + " (id "
              + head.metadata().id()
              + "). Nothing was changed. Copy to an empty folder.");
    }
  }

  TidelogException refusal(TableRoot source, TableRoot replica) {
    return new TidelogException(
        ErrorCode.REPLICA_DIVERGED,
        replica
            + " has forked from "
            + source
            + " at version "
            + version
            + ": "
            + reason
            + ". Nothing more was copied. To set its versions from there on aside under _tidelog and follow the source, pass --resync."
            + " If that commit is only damaged, use 'tidelog repair'; if the source's was fixed by hand, 'tidelog repair --accept' it there.");
  }

  /**
   * Returns the replica's log files from the fork on, in an order of deletion that keeps it valid.
   */
  List<String> tail(LogListing replica) {
    // A replica that cannot rebuild the version before the fork has nothing to fall back on.
    long first =
        replica.rebuildable().stream().anyMatch(range -> range.contains(version - 1)) ? version : 0;
    NavigableMap<Long, List<String>> byVersion = new TreeMap<>();
    for (LogFile file : replica.derivedFiles()) {
      long last = file.kind() == LogFile.Kind.COMPACTION ? file.extent() : file.version();
      byVersion.computeIfAbsent(last, key -> new ArrayList<>()).add(file.path());
    }
    replica
        .commits()
        .forEach(
            (at, commit) ->
                byVersion.computeIfAbsent(at, key -> new ArrayList<>()).add(commit.path()));
    return byVersion.tailMap(first, true).descendingMap().values().stream()
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Returns the files that only the forked commits name, which a prune or a vacuum would delete.
   */
  Set<String> ownFiles(TableRoot source, TableRoot replica, LogListing log) {
    Set<String> own = new LinkedHashSet<>();
    for (long at : log.commits().tailMap(version, true).keySet()) {
      Findings.damageIn(
          () ->
              CommitFiles.actions(replica, at)
                  .orElse(Stream.empty())
                  .flatMap(action -> NeededFile.broughtBy(action, replica.paths()).stream())
                  .filter(file -> !file.isOutside() && !file.isUnsafe())
                  .forEach(file -> own.add(file.path())));
    }
    own.removeIf(path -> source.stat(path).isPresent() || replica.stat(path).isEmpty());
    return own;
  }
}
