package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.VersionChecksum;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.internal.recovery.audit.Comparison.Favours;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.storage.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Decides which of two different copies of one commit was changed. */
final class CommitDispute {
  /** Faults that an edit of a commit, or of the one before it, can bring about. */
  private static final Set<FindingCode> BROKEN_RULES =
      EnumSet.of(
          FindingCode.COMMIT_INFO_MISPLACED,
          FindingCode.TIME_NOT_RISING,
          FindingCode.TIME_IN_FUTURE,
          FindingCode.ENABLEMENT_MISMATCH,
          FindingCode.TIMES_LOST);

  /** One side's survey, and what it holds against its own commits. */
  private record Party(Survey survey, Set<Long> edited, Set<Long> breakRules) {
    Party(Survey survey) {
      this(
          survey,
          survey.errorsOf(EnumSet.of(FindingCode.COMMIT_EDITED)),
          survey.errorsOf(BROKEN_RULES));
    }

    LogInventory log() {
      return survey.log();
    }

    /** Tells whether this side's own records prove that its commit is not as it was. */
    boolean isWrongAt(long version) {
      Optional<String> hash = survey.whole(version).map(CommitFacts::sha256);
      Optional<String> copied = log().copiedHash(version);
      return hash.isEmpty()
          || edited.contains(version)
          || (copied.isPresent() && !copied.equals(hash) && !log().isAccepted(version));
    }

    /**
     * Tells whether this side still has the very bytes that a copy brought, and the other was not
     * copied.
     */
    boolean isAsCopiedFrom(Party other, long version) {
      Optional<String> copied = log().copiedHash(version);
      return copied.isPresent()
          && copied.equals(log().commit(version).map(CommitFacts::sha256))
          && other.log().copiedHash(version).isEmpty();
    }

    boolean breaksARuleAt(long version) {
      return breakRules.contains(version) || breakRules.contains(version + 1);
    }

    /** Returns how long after the log file that follows it a commit was last modified, or 0. */
    long lateness(long version) {
      TableRoot root = survey.root();
      Optional<Entry> following =
          CommitLog.of(root)
              .stat(version + 1)
              .or(() -> root.stat(CommitLog.of(root).checksumPath(version)));
      return CommitLog.of(root)
          .stat(version)
          .flatMap(
              commit ->
                  following.map(
                      next -> Duration.between(next.modified(), commit.modified()).toMillis()))
          .filter(millis -> millis > 0)
          .orElse(0L);
    }
  }

  private final Party ours;
  private final Party theirs;

  CommitDispute(Survey ours, Survey theirs) {
    this.ours = new Party(ours);
    this.theirs = new Party(theirs);
  }

  /**
   * Weighs the evidence.
   *
   * @param haveSameActions whether the two differ only in their spelling or order
   * @param isShared tells whether the histories have not parted by this version
   */
  Favours settle(long version, boolean haveSameActions, BooleanSupplier isShared) {
    Optional<String> own = ours.survey.whole(version).map(CommitFacts::sha256);
    Optional<String> other = theirs.survey.whole(version).map(CommitFacts::sha256);
    Optional<String> chained = ours.log().vouchedHash(version);
    if (own.isPresent()
        && (own.equals(other) || (other.isPresent() && ours.log().isAccepted(version)))) {
      return Favours.NEITHER;
    } else if (chained.isPresent() && chained.equals(other)) {
      return Favours.THEIRS;
    } else if (!isShared.getAsBoolean()) {
      return Favours.NEITHER;
    }
    boolean isOursWrong = ours.isWrongAt(version);
    boolean isTheirsWrong = theirs.isWrongAt(version);
    Favours weighed;
    if (isOursWrong || isTheirsWrong) {
      weighed = against(isOursWrong, isTheirsWrong);
    } else if (ours.isAsCopiedFrom(theirs, version) || theirs.isAsCopiedFrom(ours, version)) {
      weighed = ours.isAsCopiedFrom(theirs, version) ? Favours.OURS : Favours.THEIRS;
    } else {
      weighed = byCircumstances(version, haveSameActions);
    }
    // A commit that our records do not know may only fill a gap, and only if it was accepted.
    Optional<String> recorded = chained.or(() -> ours.log().copiedHash(version));
    boolean isUnknown =
        recorded.isPresent()
            && !recorded.equals(other)
            && !(own.isEmpty() && theirs.log().isAccepted(version));
    return weighed == Favours.THEIRS && isUnknown ? Favours.NEITHER : weighed;
  }

  boolean areBothWhole(long version) {
    return ours.survey.whole(version).isPresent() && theirs.survey.whole(version).isPresent();
  }

  /** Tells whether two files that differ were written as one commit, and not by rival writers. */
  boolean isOneCommit(long version) {
    if (!areBothWhole(version)) {
      return false;
    }
    Optional<String> own = txnId(ours.log(), version);
    Optional<String> other = txnId(theirs.log(), version);
    if (own.isPresent() && other.isPresent()) {
      return own.equals(other);
    }
    Optional<Long> written = ours.log().commit(version).map(CommitFacts::writerMillis);
    return shareAChecksumFile(version)
        || (written.isPresent()
            && written.equals(theirs.log().commit(version).map(CommitFacts::writerMillis)));
  }

  /** Rival commits of equal size can have equal checksum files, unless those name their commit. */
  private boolean shareAChecksumFile(long version) {
    boolean[] namesItsCommit = {false};
    Findings.damageIn(
        () ->
            namesItsCommit[0] =
                VersionChecksum.read(ours.survey.root(), version)
                    .filter(file -> file.txnId() != null || file.inCommitTimestamp() != null)
                    .isPresent());
    return namesItsCommit[0] && isInBoth(ours.log().files().checksumPath(version));
  }

  static Optional<String> txnId(LogInventory log, long version) {
    List<String> id = new ArrayList<>();
    Findings.damageIn(() -> log.files().info(version).map(CommitInfo::txnId).ifPresent(id::add));
    return id.stream().findFirst();
  }

  /** With no proof either way: broken rules, then derived files, and last the files' mtimes. */
  private Favours byCircumstances(long version, boolean haveSameActions) {
    Favours byRules = against(ours.breaksARuleAt(version), theirs.breaksARuleAt(version));
    if (byRules != Favours.NEITHER || haveSameActions) {
      return byRules;
    }
    Favours byDerived =
        against(isContradicted(ours, theirs, version), isContradicted(theirs, ours, version));
    long own = ours.lateness(version);
    long other = theirs.lateness(version);
    Favours byMtimes = against(own > other, other > own);
    if (byDerived == Favours.NEITHER) {
      return byMtimes;
    }
    // A derived file sums up many commits, so it cannot say which of two that differ is at fault.
    boolean mtimesDisagree = byMtimes != Favours.NEITHER && byMtimes != byDerived;
    return mtimesDisagree && differBesides(version) ? Favours.NEITHER : byDerived;
  }

  private boolean differBesides(long version) {
    return ours.log().commits().values().stream()
        .filter(own -> own.version() != version)
        .anyMatch(
            own ->
                theirs
                    .log()
                    .commit(own.version())
                    .filter(other -> !other.sha256().equals(own.sha256()))
                    .isPresent());
  }

  /** Tells whether a checkpoint or checksum file that both have fits only the other's commits. */
  private boolean isContradicted(Party party, Party other, long version) {
    Set<String> badThere = other.survey.badPaths();
    return party.survey.badFiles().stream()
        .filter(file -> file.version() >= version)
        .map(file -> file.paths().get(0))
        .anyMatch(path -> !badThere.contains(path) && isInBoth(path));
  }

  private boolean isInBoth(String path) {
    return new SameBytes(path).in(ours.survey.root(), theirs.survey.root());
  }

  private static Favours against(boolean ours, boolean theirs) {
    if (ours == theirs) {
      return Favours.NEITHER;
    }
    return ours ? Favours.THEIRS : Favours.OURS;
  }
}
