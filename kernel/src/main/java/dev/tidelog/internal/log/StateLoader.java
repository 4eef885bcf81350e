package dev.tidelog.internal.log;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Rebuilds a version from the log, falling back past damaged checkpoints and compactions. */
public final class StateLoader {
  /** How far before an old version its checkpoint is looked for, before the whole log is listed. */
  private static final long LOOK_BACK = 1000;

  private static final int MAX_TRIES = 8;

  private final CommitLog log;
  private final TableRoot root;
  private final Predicate<Checkpoint> usable;
  private final Supplier<CommitCache.Replay> replays;

  StateLoader(CommitLog log, Predicate<Checkpoint> usable) {
    this(log, usable, () -> CommitCache.Replay.NONE);
  }

  private StateLoader(
      CommitLog log, Predicate<Checkpoint> usable, Supplier<CommitCache.Replay> replays) {
    this.replays = replays;
    this.log = log;
    this.root = log.root();
    this.usable = usable;
  }

  /** Returns a loader that trusts only some checkpoints, as checking and repairing them needs. */
  public StateLoader trusting(Predicate<Checkpoint> some) {
    return new StateLoader(log, some, replays);
  }

  /** Returns a loader that does not fetch again what an operation has fetched. */
  public StateLoader reading(FetchedCommits fetched) {
    return new StateLoader(log, usable, () -> CommitCache.Replay.of(fetched));
  }

  /** Returns a loader that leaves what it fetches from a remote store in the handle's cache. */
  StateLoader fillingCache() {
    return root.isLocal() ? this : new StateLoader(log, usable, log.cache()::loadOfLatest);
  }

  public LogState latest() {
    return settled(this::newest);
  }

  public LogState at(long version) {
    return settled(() -> listedAt(version));
  }

  /**
   * Beside writers or a cleanup, a listing can show a gap that never was, a file that is gone when
   * its turn comes, or nothing at all. Real damage is told apart by failing twice in the same way.
   */
  private static LogState settled(Supplier<LogState> load) {
    TidelogException last = null;
    for (int tries = 1; ; tries++) {
      try {
        return load.get();
      } catch (TidelogException e) {
        boolean mayPass = LogErrors.isDamageOrLoss(e) || e.code() == ErrorCode.NOT_A_TABLE;
        if (!mayPass || (last != null && LogFault.isSame(e, last)) || tries == MAX_TRIES) {
          throw e;
        }
        last = e;
      }
    }
  }

  private LogState newest() {
    long from = log.hint().read().orElse(0);
    LogListing listing = log.list(from, Long.MAX_VALUE);
    if (from > 0 && listing.checkpoints().isEmpty()) {
      Warnings.warn(
          root.describe(log.hintPath()) + " points at no checkpoint, so the whole log is listed.");
      from = 0;
      listing = log.list();
    }
    if (listing.latestVersion() < 0) {
      throw LogErrors.notATable(root);
    }
    return load(listing, from, listing.latestVersion(), usable);
  }

  private LogState listedAt(long version) {
    long from = Math.max(0, version - LOOK_BACK);
    LogListing listing = log.list(from, version);
    if (version < 0 || listing.latestVersion() < version) {
      throw absent(version, version);
    }
    return load(listing, from, version, usable);
  }

  /** Rebuilds a version from a listing of the whole log. */
  public LogState at(long version, LogListing whole) {
    return load(whole, 0, version, usable);
  }

  /** Returns the newest state before the damage that keeps the latest one from being rebuilt. */
  public Optional<LogState> newestSound() {
    LogListing whole = log.list();
    Optional<LogState> sound = Optional.empty();
    for (int i = whole.checkpoints().size() - 1; i >= -1 && sound.isEmpty(); i--) {
      sound = ifSound(i < 0 ? 0 : whole.checkpoints().get(i).version(), whole);
    }
    long broken = whole.latestVersion() + 1;
    while (sound.isPresent() && broken - sound.get().version() > 1) {
      long middle = (sound.get().version() + broken) >>> 1;
      Optional<LogState> state = ifSound(middle, whole);
      broken = state.isPresent() ? broken : middle;
      sound = state.isPresent() ? state : sound;
    }
    return sound;
  }

  private Optional<LogState> ifSound(long version, LogListing whole) {
    try {
      return Optional.of(at(version, whole));
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Returns the hinted classic checkpoint's state, if it reads, without any listing. */
  Optional<LogState> hinted() {
    OptionalLong version = log.hint().read();
    try {
      return version.isEmpty()
          ? Optional.empty()
          : log.hint()
              .classic(version.getAsLong())
              .map(
                  found ->
                      new LogSegment(found, found.version(), List.of(), found.version(), usable))
              .map(
                  segment ->
                      replay(
                          segment,
                          checkpointActions(segment, CommitCache.Replay.NONE),
                          CommitCache.Replay.NONE));
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private LogState load(
      LogListing listing, long from, long version, Predicate<Checkpoint> candidates) {
    LogSegment segment = LogSegment.choose(listing, version, candidates);
    if (segment.checkpoint() == null && from > 0) {
      return load(log.list(0, version), 0, version, candidates);
    }
    requireCommits(listing, segment);
    for (long incomplete : listing.incompleteCheckpoints()) {
      if (incomplete > segment.base() && incomplete <= version) {
        Warnings.warn(
            "The checkpoint of "
                + root
                + " at version "
                + incomplete
                + " lacks a part, so it is not used.");
      }
    }
    CommitCache.Replay cached = replays.get();
    TableActions base;
    try {
      base = checkpointActions(segment, cached);
    } catch (TidelogException damage) {
      if (!LogErrors.isDamage(damage)) {
        throw damage;
      }
      return loadWithout(damage, () -> load(listing, from, version, segment.others()));
    }
    try {
      return replay(segment, base, cached);
    } catch (TidelogException damage) {
      if (!LogErrors.isDamage(damage) || segment.compactions().isEmpty()) {
        throw damage;
      }
      return loadWithout(
          damage, () -> replay(segment.withoutCompactions(), base, CommitCache.Replay.NONE));
    }
  }

  /** Takes another way round a damaged file. If there is none, that file is the one to name. */
  private static LogState loadWithout(TidelogException damage, Supplier<LogState> otherWay) {
    LogState state;
    try {
      state = otherWay.get();
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      throw e instanceof LogFault && LogFault.isSame(e, damage)
          ? e
          : new LogFault(
              ErrorCode.CORRUPT_LOG,
              LogFault.subjectOf(e),
              DamageException.problemOf(damage)
                  + " Older files cannot stand in: "
                  + DamageException.problemOf(e),
              LogErrors.REMEDY,
              damage);
    }
    Warnings.warn("Older log files are read instead of a damaged one. " + damage.getMessage());
    return state;
  }

  private void requireCommits(LogListing listing, LogSegment segment) {
    for (long version = segment.base() + 1; version <= segment.version(); version++) {
      if (!listing.commits().containsKey(version) && !log.has(version)) {
        throw absent(segment.version(), version);
      }
    }
  }

  /** Tells a version that was cleaned up, never copied or never made from one lost in a gap. */
  private TidelogException absent(long wanted, long missing) {
    LogListing whole = log.list();
    List<VersionRange> available = whole.rebuildable();
    if (whole.latestVersion() < 0) {
      return LogErrors.notATable(root);
    }
    boolean expected =
        !available.isEmpty()
            && (wanted < whole.start().orElse(available.get(0).first())
                || wanted > whole.latestVersion()
                || ReplicaManifest.isHole(root, missing));
    return expected
        ? LogErrors.unavailable(root, wanted, available)
        : LogErrors.missingCommit(root, missing);
  }

  private TableActions checkpointActions(LogSegment segment, CommitCache.Replay cached) {
    Checkpoint checkpoint = segment.checkpoint();
    if (checkpoint == null) {
      return TableActions.NONE;
    }
    try (CheckpointReader reader = cached.open(root, checkpoint)) {
      return TableActions.NONE.after(reader.tableActions());
    }
  }

  private LogState replay(LogSegment segment, TableActions base, CommitCache.Replay cached) {
    // Taken first: should the table be replaced meanwhile, the mark no longer holds.
    CommitMark mark = log.mark(segment.version()).orElse(null);
    TableActions actions = base;
    try (JsonBlocks blocks =
        new JsonBlocks(
            root,
            segment.foot(log),
            segment.oldestFirst(log),
            JsonBlocks.Order.FORWARD,
            ActionLines.Decoder.TABLE_ACTIONS,
            cached)) {
      while (blocks.hasNext()) {
        actions = actions.after(blocks.next().actions());
      }
    }
    if (cached.hasNews() && mark != null && mark.stillHolds()) {
      cached.keep();
    }
    return new LogState(log, segment, actions, mark);
  }
}
