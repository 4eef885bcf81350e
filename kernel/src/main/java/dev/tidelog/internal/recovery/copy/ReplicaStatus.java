package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.recovery.AcceptedEdits;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.storage.Entry;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * How a replica stands to its source: both logs from the last version that is known to be whole, or
 * from their start if that version is no longer the same in both.
 *
 * @param settled that version, or -1
 * @param commits the source's commits, without any that a stalled writer left in a cleaned range
 * @param amended the hashes of commits that were fixed by hand and accepted since the last copy
 */
record ReplicaStatus(
    Optional<ReplicaManifest> manifest,
    long settled,
    LogListing source,
    LogListing replica,
    NavigableMap<Long, Entry> commits,
    NavigableMap<Long, String> amended) {
  /** Looks at both tables. With nothing new that takes a constant number of requests. */
  static ReplicaStatus of(TableRoot source, TableRoot replica, CopySettings settings) {
    Optional<ReplicaManifest> manifest = ReplicaManifest.read(replica);
    NavigableMap<Long, String> amended = amended(source, replica);
    long settled =
        manifest.filter(own -> own.source() != null).map(ReplicaManifest::settled).orElse(-1L);
    boolean thorough = settings.has(CopySettings.Option.RESYNC) || !amended.isEmpty();
    if (settled >= 0 && !thorough) {
      // The replica is listed first: another copy could else make it seem ahead of the source.
      long from = firstToList(source, replica, settled);
      LogListing ours = CommitLog.of(replica).list(from, Long.MAX_VALUE);
      LogListing theirs = CommitLog.of(source).list(from, settings.lastVersion());
      if (isSameAt(source, replica, settled) && theirs.commits().containsKey(settled)) {
        return new ReplicaStatus(manifest, settled, theirs, ours, theirs.commits(), amended);
      }
    }
    LogListing ours = CommitLog.of(replica).list();
    LogListing theirs = CommitLog.of(source).list(0, settings.lastVersion());
    if (theirs.latestVersion() < 0) {
      throw ours.latestVersion() < 0 || !TableFolders.isReplicaOf(manifest, source)
          ? LogErrors.notATable(source)
          : new TidelogException(
              ErrorCode.NOT_A_TABLE,
              source
                  + " has no log, and "
                  + replica
                  + " is its replica. Nothing was changed. If the source is mounted and its log is lost, run Recovery.at(SOURCE).repairFrom(REPLICA, depth).");
    }
    return new ReplicaStatus(manifest, -1, theirs, ours, withoutStrays(source, theirs), amended);
  }

  /** Reads the replica's commits that a comparison needs: the shared ones, and its last. */
  LogInventory readReplica(TableRoot root) {
    Set<Long> versions = shared();
    versions.add(replica.latestVersion());
    versions.retainAll(replica.commits().keySet());
    return inventory(root, replica, versions, manifest);
  }

  /** Reads the source's commits that a comparison needs: the shared ones, and the one after. */
  LogInventory readSource(TableRoot root) {
    Set<Long> versions = shared();
    if (replica.latestVersion() >= 0 && commits.containsKey(replica.latestVersion() + 1)) {
      versions.add(replica.latestVersion() + 1);
    }
    return inventory(root, source, versions, ReplicaManifest.read(root));
  }

  private Set<Long> shared() {
    Set<Long> versions = new TreeSet<>(commits.tailMap(settled, true).keySet());
    versions.retainAll(replica.commits().keySet());
    return versions;
  }

  private static LogInventory inventory(
      TableRoot root, LogListing listing, Set<Long> versions, Optional<ReplicaManifest> manifest) {
    NavigableMap<Long, CommitFacts> facts = CommitFacts.readAll(root, versions);
    if (facts.size() < versions.size()) {
      throw new SourceMoved();
    }
    return new LogInventory(
        root, OptionalLong.empty(), listing, facts, AcceptedEdits.of(root), manifest);
  }

  /** Tells whether the replica has every log file that the listing of the source showed. */
  boolean isLevel() {
    Set<String> present =
        replica.derivedFiles().stream().map(LogFile::path).collect(Collectors.toSet());
    return settled >= 0
        && source.latestVersion() == settled
        && replica.latestVersion() == settled
        && source.derivedFiles().stream().map(LogFile::path).allMatch(present::contains);
  }

  /** A checkpoint is written after its commit, at times after the copy of that commit. */
  private static long firstToList(TableRoot source, TableRoot replica, long settled) {
    OptionalLong hinted = CommitLog.of(source).hint().read();
    return hinted.equals(CommitLog.of(replica).hint().read())
        ? settled
        : Math.min(settled, hinted.orElse(settled));
  }

  private static boolean isSameAt(TableRoot source, TableRoot replica, long version) {
    Optional<String> hash = CommitLog.of(source).sha256(version);
    return hash.isPresent() && hash.equals(CommitLog.of(replica).sha256(version));
  }

  private static NavigableMap<Long, String> amended(TableRoot source, TableRoot replica) {
    NavigableMap<Long, String> amended = new TreeMap<>(AcceptedEdits.of(source).hashes());
    if (!amended.isEmpty()) {
      AcceptedEdits known = AcceptedEdits.of(replica);
      amended.entrySet().removeIf(edit -> known.accepts(edit.getKey(), edit.getValue()));
    }
    return amended;
  }

  /** Before the oldest checkpoint, a commit counts only while the next one follows from it. */
  private static NavigableMap<Long, Entry> withoutStrays(TableRoot source, LogListing listing) {
    NavigableMap<Long, Entry> commits = listing.commits();
    if (listing.checkpoints().isEmpty() || commits.containsKey(0L)) {
      return commits;
    }
    long first =
        listing.checkpoints().stream()
            .map(Checkpoint::version)
            .filter(version -> commits.containsKey(version) || commits.containsKey(version + 1))
            .findFirst()
            .orElse(listing.latestVersion());
    while (commits.containsKey(first - 1) && follows(source, first)) {
      first--;
    }
    return new TreeMap<>(commits.tailMap(first, true));
  }

  private static boolean follows(TableRoot source, long version) {
    Optional<CommitFacts> earlier = CommitFacts.read(source, version - 1);
    return earlier.isPresent()
        && CommitFacts.read(source, version)
            .filter(commit -> commit.mayFollow(earlier.get()))
            .isPresent();
  }
}
