package dev.tidelog.internal.recovery.audit;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.recovery.CommitContent;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Lineage;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where the histories of two tables part, and which side the evidence supports. {@code copy},
 * {@code verify} and {@code repair} all act on this one judgement. "Ours" is the table that would
 * be changed or is being judged, and "theirs" the one that it is held against.
 *
 * <p>The evidence, strongest first: commits that both have, the hash chain, the lineage, and the
 * manifest of a copy. Where none is left the answer is "cannot tell", which counts as a fork.
 */
public final class Comparison {
  /** Whose copy of a commit is the true one. */
  public enum Favours {
    OURS,
    THEIRS,
    /** The two are rival commits, or nothing shows which was changed. */
    NEITHER
  }

  private final LogInventory ours;
  private final LogInventory theirs;
  private final Supplier<Survey> ourSurvey;
  private final Supplier<Survey> theirSurvey;
  private final NavigableSet<Long> same = new TreeSet<>();
  private final NavigableSet<Long> differing = new TreeSet<>();
  private @Nullable Long takeover;
  private @Nullable Long sharedThrough;
  private @Nullable Long untraced;
  private @Nullable CommitDispute dispute;

  private Comparison(
      LogInventory ours,
      LogInventory theirs,
      Supplier<Survey> ourSurvey,
      Supplier<Survey> theirSurvey) {
    this.ours = ours;
    this.theirs = theirs;
    this.ourSurvey = ourSurvey;
    this.theirSurvey = theirSurvey;
    for (CommitFacts own : ours.commits().values()) {
      theirs
          .commit(own.version())
          .map(other -> CommitContent.isSame(ours.root(), own, theirs.root(), other))
          .ifPresent(isSame -> (isSame ? same : differing).add(own.version()));
    }
  }

  public static Comparison of(Survey ours, Survey theirs) {
    return new Comparison(ours.log(), theirs.log(), () -> ours, () -> theirs);
  }

  /** Compares two logs, or parts of them. They are read in full only if a commit differs. */
  public static Comparison of(LogInventory ours, LogInventory theirs) {
    return new Comparison(
        ours,
        theirs,
        () -> Survey.of(LogInventory.read(ours.root())),
        () -> Survey.of(LogInventory.read(theirs.root())));
  }

  /** Tells whether both have a commit, and with the same actions. */
  public boolean isSame(long version) {
    return same.contains(version);
  }

  /** Returns the versions at which both have a commit, and not the same. */
  public NavigableSet<Long> differing() {
    return Collections.unmodifiableNavigableSet(differing);
  }

  /** Returns the two table ids, ours first, if they show two unrelated tables. */
  public Optional<List<String>> otherTable() {
    if (isSame(0) || (!same.isEmpty() && CommitDispute.txnId(ours, same.last()).isPresent())) {
      return Optional.empty();
    }
    Optional<String> own = idOf(ours);
    Optional<String> other = ours.latest() < 0 && own.isEmpty() ? Optional.empty() : idOf(theirs);
    if (own.isEmpty()) {
      // Damage has taken our id, so only another sign of a common past will do.
      return other.filter(id -> same.isEmpty() && !areRelated()).map(id -> List.of("unknown", id));
    }
    if (other.isEmpty() || own.equals(other)) {
      return Optional.empty();
    }
    // Some engines give a table a new id when they replace its contents.
    boolean isOursLonger = ours.latest() > theirs.latest();
    Optional<String> then =
        idAt(isOursLonger ? ours : theirs, Math.min(ours.latest(), theirs.latest()));
    return then.equals(isOursLonger ? other : own)
        ? Optional.empty()
        : Optional.of(List.of(own.get(), other.get()));
  }

  /** Returns the first version of ours that is not known to be theirs too, if there is one. */
  public Optional<Fork> fork() {
    Optional<Long> difference = differing.stream().filter(at -> !isAmended(at)).findFirst();
    long limit = Math.min(ours.latest(), difference.orElse(theirs.latest() + 1) - 1);
    long shared = provenUpTo(limit);
    if (shared >= ours.latest()) {
      return Optional.empty();
    }
    Fork.Cause cause;
    if (difference.isPresent()) {
      cause =
          favours(difference.get()) == Favours.OURS
              ? Fork.Cause.THEIRS_IS_DAMAGED
              : Fork.Cause.COMMITS_DIFFER;
    } else if (shared == theirs.latest()) {
      cause = copiedUpTo() > shared ? Fork.Cause.THEIRS_LOST_COMMITS : Fork.Cause.AHEAD;
    } else {
      cause = takeover() >= 0 && takeover() <= shared ? Fork.Cause.TAKEOVER : Fork.Cause.UNKNOWN;
    }
    return Optional.of(new Fork(shared + 1, cause));
  }

  /** Tells whether their commit is a fix of ours that an operator has accepted there. */
  public boolean isAmended(long version) {
    Optional<String> own =
        theirs.isAccepted(version) ? CommitDispute.txnId(ours, version) : Optional.empty();
    // Accepting a commit that another writer made does not turn it into a fix of ours.
    boolean isRival =
        own.isPresent()
            && CommitDispute.txnId(theirs, version).filter(id -> !id.equals(own.get())).isPresent();
    long settled = ours.manifest().map(ReplicaManifest::settled).orElse(-1L);
    // A fix that a copy has already brought cannot explain a difference.
    boolean isKnown =
        theirs
            .commit(version)
            .filter(fix -> ours.accepted().accepts(version, fix.sha256()))
            .isPresent();
    return theirs.isAccepted(version)
        && !isRival
        && !isKnown
        && (version <= Math.min(settled, copiedUpTo()) || isSharedAt(version));
  }

  /**
   * Tells whether a version belongs to the history that both have in common, even if one side has
   * lost, torn or edited its commit.
   */
  public boolean isSharedAt(long version) {
    if (same.ceiling(version) != null) {
      return true;
    }
    if (sharedThrough == null) {
      sharedThrough = findSharedThrough();
    }
    return version <= sharedThrough;
  }

  /** Tells whether a data file that a version names is the same file in both, whatever its name. */
  public boolean sharesFilesOf(long version) {
    if (untraced == null) {
      untraced =
          fork()
              .filter(at -> at.cause() == Fork.Cause.UNKNOWN)
              .map(Fork::version)
              .orElse(Long.MAX_VALUE);
    }
    return version < untraced && version <= theirs.latest() && isSharedAt(version);
  }

  /** Judges a version at which the two do not hold the same bytes. */
  public Favours favours(long version) {
    return dispute().settle(version, isSame(version), () -> isSharedAt(version));
  }

  /**
   * Returns the newest version up to which they hold commits that we once had, and so have lost.
   * Their later commits may be their own.
   */
  public long lostUpTo() {
    if (ours.isReplica()) {
      return ours.manifest().orElseThrow().settled();
    } else if (ours.latest() < 0 && theirs.manifest().isEmpty()) {
      return theirs.latest();
    }
    long copied = Math.min(theirs.latest(), theirs.claimed());
    for (long version = theirs.latest(); version > Math.max(copied, ours.latest()); version--) {
      if (FileEvidence.showsCommit(theirs.root(), version, ours.root())) {
        return version;
      }
    }
    return copied;
  }

  /** Returns the newest version, up to one before which no commits differ, that is theirs too. */
  private long provenUpTo(long limit) {
    if (limit < 0 || isSame(limit)) {
      return limit;
    }
    Optional<Boolean> chained =
        theirs
            .vouchedHash(limit)
            .flatMap(hash -> ours.commit(limit).map(own -> own.sha256().equals(hash)));
    if (chained.orElse(false)) {
      return limit;
    }
    long bound = chained.isPresent() && !differing.contains(limit) ? limit - 1 : limit;
    long proven =
        Math.max(Objects.requireNonNullElse(same.floor(bound), -1L), Math.min(bound, copiedUpTo()));
    proven = Math.max(proven, Objects.requireNonNullElse(differing.floor(bound), -1L));
    for (Lineage.Takeover their : theirs.lineage().takeovers()) {
      if (their.version() > proven && their.version() <= bound && hasCommitOf(their)) {
        proven = their.version();
      }
    }
    return proven < bound && bound <= takeover() && isTheirsByItsFiles(bound) ? bound : proven;
  }

  private boolean hasCommitOf(Lineage.Takeover their) {
    return ours.files()
        .sha256(their.version())
        .filter(hash -> hash.equals(their.commitSha256()))
        .isPresent();
  }

  /** Another tool's copy has no manifest, and may have a checkpoint before it has the commit. */
  private boolean isTheirsByItsFiles(long version) {
    return FileEvidence.showsCommit(ours.root(), version, theirs.root())
        || ours.listing().checkpoints().stream()
            .anyMatch(
                checkpoint ->
                    checkpoint.version() == version
                        && new SameBytes(checkpoint.path()).in(ours.root(), theirs.root()));
  }

  private long findSharedThrough() {
    long last = same.isEmpty() ? -1 : same.last();
    boolean hasRival = false;
    for (long version : differing.tailSet(last, false)) {
      if (dispute().isOneCommit(version)) {
        last = version;
        hasRival = false;
      } else {
        hasRival |= dispute().areBothWhole(version);
      }
    }
    if (hasRival) {
      return last;
    }
    boolean isOurReplica = TableFolders.isReplicaOf(theirs.manifest(), ours.root());

    // A replica's takeovers are its source's, even if the source has lost the record of them.
    long limit = isOurReplica ? ours.lineage().firstUnknownTo(theirs.lineage()) : takeover();
    // What a replica has beyond its copies, another engine wrote there.
    if (ours.isReplica()) {
      limit = Math.min(limit, ours.claimed());
    } else if (theirs.isReplica()) {
      limit = Math.min(limit, lostUpTo());
    }
    return last >= 0 || areRelated() ? Math.max(last, limit) : -1;
  }

  private boolean areRelated() {
    return TableFolders.isReplicaOf(theirs.manifest(), ours.root())
        || ours.manifest().filter(own -> own.claimed() >= 0).isPresent()
        || FileEvidence.showsTable(theirs.root(), ours.root());
  }

  /** Returns the newest version that a copy brought us from a history that is still theirs. */
  private long copiedUpTo() {
    return ours.claimed() < 0 ? -1 : Math.min(ours.claimed(), takeover());
  }

  /** Returns the version of the oldest takeover that only one side knows. */
  private long takeover() {
    if (takeover == null) {
      Lineage own = ours.lineage();
      Lineage other = theirs.lineage();
      takeover = Math.min(own.firstUnknownTo(other), other.firstUnknownTo(own));
    }
    return takeover;
  }

  private CommitDispute dispute() {
    if (dispute == null) {
      dispute = new CommitDispute(ourSurvey.get(), theirSurvey.get());
    }
    return dispute;
  }

  private static Optional<String> idOf(LogInventory log) {
    return Optional.of(log)
        .filter(some -> some.latest() >= 0)
        .flatMap(some -> new TableLog(some.root()).newestSound())
        .map(state -> state.metadata().id())
        .or(() -> log.manifest().map(ReplicaManifest::tableId));
  }

  private static Optional<String> idAt(LogInventory log, long version) {
    try {
      return Optional.of(log.files().states().at(version).metadata().id());
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
