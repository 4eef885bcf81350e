package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.FetchedCommits;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.recovery.AcceptedEdits;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Lineage;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.storage.Entry;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a log holds, before any of it is replayed.
 *
 * @param commits every commit, except that a copy reads only those that it has to compare
 * @param hint the version in {@code _last_checkpoint}, as it was before the listing
 */
public record LogInventory(
    TableRoot root,
    OptionalLong hint,
    LogListing listing,
    NavigableMap<Long, CommitFacts> commits,
    AcceptedEdits accepted,
    Optional<ReplicaManifest> manifest,
    FetchedCommits fetched) {
  /** Takes facts whose commits were not kept. */
  public LogInventory(
      TableRoot root,
      OptionalLong hint,
      LogListing listing,
      NavigableMap<Long, CommitFacts> commits,
      AcceptedEdits accepted,
      Optional<ReplicaManifest> manifest) {
    this(root, hint, listing, commits, accepted, manifest, new FetchedCommits(CommitLog.of(root)));
  }

  /** Lists a log and hashes its commits, or fails with {@code NOT_A_TABLE}. */
  public static LogInventory read(TableRoot root) {
    LogInventory log = readEvenIfEmpty(root);
    if (log.latest() < 0) {
      throw LogErrors.notATable(root);
    }
    return log;
  }

  /** Does the same for a table that may have lost its whole log. */
  public static LogInventory readEvenIfEmpty(TableRoot root) {
    OptionalLong hint = CommitLog.of(root).hint().read();
    LogListing listing = CommitLog.of(root).list();
    if (hasGap(listing)) {
      // A listing beside a writer or a cleanup can show a gap that never was.
      listing = CommitLog.of(root).list();
    }

    FetchedCommits fetched = new FetchedCommits(CommitLog.of(root));
    return new LogInventory(
        root,
        hint,
        listing,
        CommitFacts.readAll(root, listing.commits().keySet(), fetched),
        AcceptedEdits.of(root),
        ReplicaManifest.read(root),
        fetched);
  }

  private static boolean hasGap(LogListing listing) {
    NavigableMap<Long, Entry> commits = listing.commits();
    return !commits.isEmpty() && commits.lastKey() - commits.firstKey() >= commits.size();
  }

  public CommitLog files() {
    return CommitLog.of(root);
  }

  public String pathOf(long version) {
    return files().pathOf(version);
  }

  public long latest() {
    return listing.latestVersion();
  }

  public Optional<CommitFacts> commit(long version) {
    return Optional.ofNullable(commits.get(version));
  }

  public boolean isAccepted(long version) {
    return commit(version).filter(commit -> accepted.accepts(version, commit.sha256())).isPresent();
  }

  /** Returns the hash that the next commit's writer saw a version have. */
  public Optional<String> vouchedHash(long version) {
    return commit(version + 1).map(CommitFacts::previousHash);
  }

  /** Tells whether a commit is no longer what the next one followed, and nobody has said why. */
  public boolean breaksTheChain(long version) {
    return commit(version)
            .flatMap(commit -> vouchedHash(version).filter(hash -> !hash.equals(commit.sha256())))
            .isPresent()
        && !isAccepted(version);
  }

  /** Returns the hash that a version had when a copy brought it, where the manifest has that. */
  Optional<String> copiedHash(long version) {
    // A copy records its hashes before it brings the commits, and may not have got that far.
    return manifest
        .filter(own -> own.source() == null || version <= own.settled())
        .map(own -> own.times().get(version))
        .map(ReplicaManifest.RecordedTime::commitSha256);
  }

  /**
   * Returns the newest version that a copy may have brought, or -1. After a copy that died, another
   * engine may have taken a version that the copy had claimed, so there the last commit must show
   * where it is from.
   */
  public long claimed() {
    if (manifest.isEmpty()) {
      return -1;
    }
    long certain = Math.max(manifest.get().settled(), manifest.get().compared());
    long last = Math.min(manifest.get().claimed(), latest());
    return last <= certain
            || commit(last).or(() -> CommitFacts.read(root, last)).map(this::wasCopied).orElse(true)
        ? manifest.get().claimed()
        : certain;
  }

  /**
   * Only Tidelog chains its commits, and it makes none on a replica. Version 0 has the table's id.
   */
  private boolean wasCopied(CommitFacts commit) {
    return commit.version() == 0
        || commit.previousHash() != null
        || manifest
            .map(own -> own.times().get(commit.version()))
            .filter(time -> time.commitSha256().equals(commit.sha256()))
            .isPresent();
  }

  public boolean isReplica() {
    return manifest.map(ReplicaManifest::source).isPresent();
  }

  public Lineage lineage() {
    return Lineage.of(root, manifest);
  }

  public boolean isHole(long version) {
    return manifest.filter(own -> own.isHole(version)).isPresent();
  }
}
