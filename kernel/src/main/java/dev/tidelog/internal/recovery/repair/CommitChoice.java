package dev.tidelog.internal.recovery.repair;

import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitFiles;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.internal.recovery.CommitContent;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Decides which commits to take from another copy. One that parses is replaced only if the evidence
 * is against it, and none is taken from a history that has forked from this one.
 */
final class CommitChoice {
  private static final Set<FindingCode> AGAINST_A_COMMIT =
      EnumSet.of(
          FindingCode.COMMIT_EDITED,
          FindingCode.COMMIT_INFO_MISPLACED,
          FindingCode.TIME_NOT_RISING,
          FindingCode.TIME_IN_FUTURE,
          FindingCode.ENABLEMENT_MISMATCH,
          FindingCode.TIMES_LOST,
          FindingCode.CHECKSUM_BAD);

  private final Side own;
  private final Side other;
  private final TreeSet<Long> accusedHere;
  private final TreeSet<Long> editedHere;
  private final TreeSet<Long> accusedThere;
  private final TreeSet<Long> disputedCheckpoints;
  private final TreeSet<Long> missing;

  /** Of the versions at which both have a whole commit, whether it is the same. */
  private final NavigableMap<Long, Boolean> agreement = new TreeMap<>();

  CommitChoice(Side own, Side other) {
    this.own = own;
    this.other = other;
    this.accusedHere = own.errorsOf(AGAINST_A_COMMIT);
    this.editedHere = own.errorsOf(EnumSet.of(FindingCode.COMMIT_EDITED));
    this.accusedThere = other.errorsOf(EnumSet.of(FindingCode.COMMIT_EDITED));
    this.disputedCheckpoints = own.errorsOf(EnumSet.of(FindingCode.CHECKPOINT_BAD));
    this.missing = own.errorsOf(EnumSet.of(FindingCode.COMMIT_MISSING));
    for (long version : own.ledger().commits().keySet()) {
      own.whole(version)
          .ifPresent(
              ours ->
                  other
                      .whole(version)
                      .ifPresent(
                          theirs ->
                              agreement.put(
                                  version,
                                  CommitContent.isSame(own.root(), ours, other.root(), theirs))));
    }
  }

  /** Returns the other table's commits that belong here, oldest first. */
  List<CommitFacts> toFetch() {
    long last = Math.max(own.ledger().latest(), missing.isEmpty() ? -1 : missing.last());
    long first = startsCleanly() ? own.ledger().commits().firstKey() : 0;
    return other.ledger().commits().subMap(first, true, last, true).values().stream()
        .filter(theirs -> other.whole(theirs.version()).isPresent() && isBetter(theirs))
        .toList();
  }

  /** Tells whether nothing shows that the two histories have parted by a version. */
  boolean isSharedAt(long version) {
    Map.Entry<Long, Boolean> before = agreement.floorEntry(version);
    Map.Entry<Long, Boolean> after = agreement.ceilingEntry(version);
    return after != null ? after.getValue() : before == null || before.getValue();
  }

  boolean isSame(long version) {
    return agreement.getOrDefault(version, false);
  }

  /** What a cleanup removed is not brought back. */
  private boolean startsCleanly() {
    NavigableMap<Long, CommitFacts> commits = own.ledger().commits();
    return !commits.isEmpty()
        && own.soundCheckpoints().stream()
            .anyMatch(checkpoint -> checkpoint.version() == commits.firstKey());
  }

  private boolean isBetter(CommitFacts theirs) {
    long version = theirs.version();
    Optional<CommitFacts> ours = own.whole(version);
    if (ours.isPresent()
        && (ours.get().sha256().equals(theirs.sha256()) || own.ledger().isAccepted(version))) {
      return false;
    }
    Optional<String> vouched = own.ledger().vouchedHash(version);
    if (vouched.isPresent() && (ours.isPresent() || !other.ledger().isAccepted(version))) {
      return vouched.get().equals(theirs.sha256());
    }
    if (accusedThere.contains(version)) {
      return false;
    }
    if (ours.isEmpty()) {
      return isSharedAt(version);
    }
    // Each of these shows an edit and not a fork.
    return (agreement.tailMap(version, false).containsValue(true)
            || isSame(version)
            || sharesChecksumFile(version)
            || (editedHere.contains(version) && sharesTransaction(version)))
        && isAccused(version);
  }

  private boolean isAccused(long version) {
    boolean isItsSource =
        own.ledger()
            .manifest()
            .map(ReplicaManifest::source)
            .equals(Optional.of(other.root().store().root().toString()));
    return isItsSource
        || accusedHere.contains(version)
        || (!isSame(version)
            && (accusedHere.contains(version + 1)
                || isDisputedLater(version)
                || isTheLaterEdit(version)));
  }

  private boolean isDisputedLater(long version) {
    boolean statesDiffer = !own.survey().agreesWith(other.survey(), version);
    return statesDiffer
        && (disputedCheckpoints.ceiling(version) != null || accusedHere.ceiling(version) != null);
  }

  /**
   * With nothing else to go by, the healthy copy is believed unless its file was rewritten last.
   */
  private boolean isTheLaterEdit(long version) {
    return lateness(other, version) <= Math.max(0, lateness(own, version));
  }

  /** Returns how long after the log file that follows it a commit was last modified. */
  private static long lateness(Side side, long version) {
    TableRoot root = side.root();
    Optional<Entry> following =
        root.stat(LogFile.commitPath(version + 1))
            .or(() -> root.stat(LogFile.checksumPath(version)));
    return root.stat(LogFile.commitPath(version))
        .flatMap(
            commit ->
                following.map(
                    next -> Duration.between(next.modified(), commit.modified()).toMillis()))
        .orElse(0L);
  }

  private boolean sharesChecksumFile(long version) {
    Optional<String> hash = own.root().sha256(LogFile.checksumPath(version));
    return hash.isPresent() && hash.equals(other.root().sha256(LogFile.checksumPath(version)));
  }

  private boolean sharesTransaction(long version) {
    Optional<String> id = CommitFiles.info(own.root(), version).map(CommitInfo::txnId);
    return id.isPresent()
        && id.equals(CommitFiles.info(other.root(), version).map(CommitInfo::txnId));
  }
}
