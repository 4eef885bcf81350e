package dev.tidelog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.error.WorkerTasks;
import dev.tidelog.internal.io.TableRoot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A handle's view of one table's log. It remembers the newest state that it has seen, and moves on
 * from there by reading the next commits, without a listing.
 */
public final class TableLog {
  /** Past this many new commits, a listing and a checkpoint are the shorter way. */
  private static final int MAX_STEPS = 200;

  /** How long a handle on a replica can stay behind a hole that a copy has left. */
  private static final Duration LOOK_PAST_HOLES_EVERY = Duration.ofMinutes(1);

  /** How sure the handle is that no commit lies beyond a gap after its head. */
  private enum Basis {
    PROBED,
    LISTED
  }

  private record Head(LogState state, Basis basis, Instant confirmed) {}

  private final CommitLog log;
  private final TableRoot root;
  private final AtomicReference<@Nullable Head> head = new AtomicReference<>();

  /**
   * A state that shows which table the handle is for: the newest that it has confirmed, or else the
   * first that it saw. An id alone does not, since some engines change it when they replace the
   * rows.
   */
  private final AtomicReference<@Nullable LogState> identity = new AtomicReference<>();

  private final AtomicLong rewrites = new AtomicLong();
  private volatile long earliest;
  private volatile Instant lookedPastHoles = Instant.MIN;

  public TableLog(TableRoot root) {
    this.log = CommitLog.of(root);
    this.root = root;
  }

  public CommitLog commits() {
    return log;
  }

  public TableRoot root() {
    return root;
  }

  /** Tells whether there is a table, sound or not. */
  public boolean exists() {
    // Most remote tables show themselves in one round trip, whether or not the log was cleaned up.
    FutureTask<Boolean> first = new FutureTask<>(() -> !root.isLocal() && log.has(0));
    if (!root.isLocal()) {
      root.requestThreads().execute(first);
    }
    long hinted = log.hint().read().orElse(0);
    return WorkerTasks.finish(first)
        || log.has(hinted)
        || LogListing.until(log, 0, (listing, file) -> listing.latestVersion() >= 0).latestVersion()
            >= 0
        // A cleanup that overtakes the listing has moved the hint first.
        || log.hint().read().orElse(0) > hinted;
  }

  /** Returns the table's latest state. The caller checks the protocol. */
  public LogState latest() {
    Head known = head.get();
    return refresh(known == null || known.basis() == Basis.PROBED ? null : known);
  }

  /**
   * Returns a state that is the latest unless a gap follows it. Where a listing costs the whole
   * folder this is far cheaper than {@link #latest}, and is enough for questions about the past.
   */
  public LogState latestBeforeAnyGap() {
    Head known = head.get();
    if (known == null && !root.store().listsFromName()) {
      lookedPastHoles = now();
      known =
          log.states()
              .hinted()
              .map(state -> new Head(state, Basis.PROBED, Instant.MIN))
              .orElse(null);
    }
    return refresh(known);
  }

  /** Returns the newest state that this handle has seen, and asks the store only if it has none. */
  public LogState lastSeen() {
    Head known = head.get();
    return known == null || known.basis() == Basis.PROBED ? latest() : known.state();
  }

  /** Returns a state that was the latest at most {@code age} ago. */
  public LogState latestWithin(Duration age) {
    Head known = head.get();
    if (known == null || known.basis() == Basis.PROBED) {
      return latest();
    }
    Duration since = Duration.between(known.confirmed(), now());
    return since.isNegative() || since.compareTo(age) >= 0 ? latest() : known.state();
  }

  /** Returns the state at a version. The caller checks the protocol. */
  public LogState at(long version) {
    Head known = head.get();
    if (known != null && known.state().version() == version && known.state().stillHolds()) {
      return known.state();
    }
    LogState state = log.states().at(version);
    if (!isSameTable(state)) {
      // Fails if the table was made anew.
      latest();
    }
    return state;
  }

  /** Returns the newest state before the damage that keeps the latest one from being rebuilt. */
  public Optional<LogState> newestSound() {
    return log.states().newestSound();
  }

  /** Returns the latest state, or if that is damaged the newest one before the damage. */
  public LogState latestSound() {
    try {
      return latest();
    } catch (TidelogException damage) {
      if (!LogErrors.isDamage(damage)) {
        throw damage;
      }
      return newestSound().orElseThrow(() -> damage);
    }
  }

  /** Returns the oldest version that the log can rebuild, going by the names of its files. */
  public long earliestVersion() {
    long known = earliest;
    if (log.has(known) && (known == 0 || isStillFirst(known))) {
      return known;
    }
    LogListing start = listStart();
    if (start.start().isEmpty()) {
      // A slow listing can miss both the checkpoint that a cleanup took and the one that it kept.
      start = listStart();
    }
    List<VersionRange> ranges = start.rebuildable();
    if (ranges.isEmpty()) {
      throw start.latestVersion() < 0
          ? LogErrors.notATable(root)
          : LogErrors.missingCommit(root, 0);
    }
    earliest = start.start().orElse(ranges.get(ranges.size() - 1).first());
    return earliest;
  }

  private LogListing listStart() {
    return LogListing.until(
        log,
        0,
        (listing, file) -> listing.start().filter(first -> file.version() > first).isPresent());
  }

  /** Cleanup deletes a version's checkpoint before its commit. Other names need a listing. */
  private boolean isStillFirst(long version) {
    return root.stat(log.checkpointPath(version)).isPresent();
  }

  /** Returns what {@link #earliestVersion} last found, or 0, without a request. */
  public long earliestSeen() {
    return earliest;
  }

  /** Tells whether a listing has shown that no commit lies beyond a gap after the head. */
  public boolean isListed() {
    Head known = head.get();
    return known != null && known.basis() == Basis.LISTED;
  }

  /** Counts the times that the log was found changed behind this handle, which voids its caches. */
  public long rewrites() {
    return rewrites.get();
  }

  /** Records a state that this handle committed, and that was the latest at {@code confirmed}. */
  public void committed(LogState state, Instant confirmed) {
    if (state.version() == 0) {
      lookedPastHoles = confirmed;
    }
    identity.compareAndSet(null, state);
    offer(new Head(state, Basis.LISTED, confirmed));
  }

  /** Lets later replays start from a checkpoint that this handle wrote. */
  public void checkpointed(Checkpoint checkpoint) {
    head.updateAndGet(
        known ->
            known == null
                ? null
                : new Head(known.state().from(checkpoint), known.basis(), known.confirmed()));
  }

  /** Drops what the handle remembers, except which table it is for. */
  public void forget() {
    head.set(null);
    log.cache().clear();
    earliest = 0;
    rewrites.incrementAndGet();
  }

  private LogState refresh(@Nullable Head known) {
    Instant asked = now();
    if (known != null) {
      Optional<LogState> stepped = step(known.state());
      // Checked last. Cleanup deletes oldest first, so nothing that the steps missed was deleted.
      boolean holds = known.state().stillHolds();
      if (holds && stepped.isPresent() && !isBeforeAHole(stepped.get(), asked)) {
        identity.set(stepped.get());
        return offer(new Head(stepped.get(), known.basis(), asked));
      }
      if (!holds) {
        forget();
      }
    }
    lookedPastHoles = asked;
    LogState state = log.states().fillingCache().latest();
    if (!isSameTable(state)) {
      throw LogErrors.replaced(root);
    }
    identity.set(state);
    return offer(new Head(state, Basis.LISTED, asked));
  }

  private boolean isSameTable(LogState state) {
    LogState known = requireNonNull(identity.updateAndGet(old -> old == null ? state : old));
    return known.metadata().id().equals(state.metadata().id()) || known.stillHolds();
  }

  /** A copy that skips versions starts again at a checkpoint, which no step would ever reach. */
  private boolean isBeforeAHole(LogState state, Instant now) {
    if (Duration.between(lookedPastHoles, now).abs().compareTo(LOOK_PAST_HOLES_EVERY) < 0) {
      return false;
    }
    lookedPastHoles = now;
    return log.hint().read().orElse(-1) > state.version();
  }

  /**
   * Applies the commits after a state. It gives up on many, and on one that a checkpoint may cover.
   */
  private Optional<LogState> step(LogState from) {
    LogState state = from;
    NextCommits commits = new NextCommits(log, from.version());
    for (int steps = 0; steps < MAX_STEPS; steps++) {

      Optional<NextCommits.Found> commit = commits.next();
      if (commit.isEmpty()) {
        return Optional.of(state);
      }
      try {
        Optional<ActionLines> lines = commit.get().lines().get();
        if (lines.isEmpty()) {
          break;
        }
        state =
            state.next(
                lines.get().stream(ActionLines.Decoder.TABLE_ACTIONS).toList(),
                commit.get().mark());
      } catch (TidelogException e) {
        if (!LogErrors.isDamage(e)) {
          throw e;
        }
        break;
      }
    }
    return Optional.empty();
  }

  /** Keeps the newer of two heads, and of equals the one with the newer checkpoint. */
  private LogState offer(Head offered) {
    head.updateAndGet(
        known -> {
          if (known == null) {
            return offered;
          }
          if (known.state().version() > offered.state().version()) {
            return known;
          }
          Checkpoint base = known.state().segment().checkpoint();
          boolean keepsBase = base != null && offered.state().segment().usable().test(base);
          return keepsBase
              ? new Head(
                  offered.state().from(requireNonNull(base)), offered.basis(), offered.confirmed())
              : offered;
        });
    return offered.state();
  }

  private Instant now() {
    return root.environment().clock().instant();
  }
}
