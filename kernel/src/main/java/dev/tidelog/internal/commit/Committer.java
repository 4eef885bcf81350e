package dev.tidelog.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.time.Timeline;
import dev.tidelog.storage.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a handle's commits. Any failure but {@code OUTCOME_UNKNOWN} means that nothing was
 * committed, so the caller may delete the files that it wrote for the change.
 */
public final class Committer implements AutoCloseable {
  /** A parameter that a change sets to "false" if it copies rows without their row ids. */
  public static final String ROW_IDS_PRESERVED = "rowIdsPreserved";

  private static final String NEW_TABLE_CHECKPOINT_INTERVAL = "100";
  private static final Duration FAR_AHEAD = Duration.ofMinutes(10);

  /** A handle that was idle for longer looks first, as its next version may have come and gone. */
  private static final Duration TRUSTED_IDLE = Duration.ofHours(1);

  private final TableLog log;
  private final TableRoot root;
  private final Timeline timeline;
  private final CommitSettings settings;
  private final Stamper stamper;
  private final CommitQueue queue;
  private final Upkeep upkeep;
  private final BackOff backOff;
  private final Map<String, AppTransaction> ownWrites = new ConcurrentHashMap<>();
  private final AtomicReference<CompletableFuture<?>> promised =
      new AtomicReference<>(CompletableFuture.allOf());
  private volatile boolean storeChecked;
  private volatile @Nullable CommitMark ownLast;
  private volatile boolean warnedOfClock;

  public Committer(TableLog log, Timeline timeline, CommitSettings settings) {
    this.log = log;
    this.root = log.root();
    this.timeline = timeline;
    this.settings = settings;
    this.stamper = new Stamper(root, timeline);
    this.queue = new CommitQueue(root, settings.grouping(), this::commitBatch);
    this.upkeep = new Upkeep(log, settings);
    this.backOff = new BackOff(root.environment());
  }

  /**
   * Commits version 0, which must hold the metadata. In-commit timestamps are on unless it says
   * otherwise. Fails with {@code TABLE_EXISTS} if there is a table, or another creator wins.
   */
  public Committed create(Change change) {
    Map<String, String> properties = new HashMap<>(Stamper.metadata(null, change).configuration());
    properties.putIfAbsent(TableProperties.IN_COMMIT_TIMESTAMPS, "true");
    properties.putIfAbsent(TableProperties.CHECKPOINT_INTERVAL, NEW_TABLE_CHECKPOINT_INTERVAL);
    Change first =
        change.withActions(
            change.actions().stream()
                .map(
                    action ->
                        action instanceof Metadata own ? own.withConfiguration(properties) : action)
                .toList());
    check(null, first);
    if (!log.exists()) {
      requireWritableStore();
      Instant started = root.environment().clock().instant();
      Draft draft = stamper.draft(null, first).orElseThrow();
      if (new Publication(root, draft).publish() == Publication.Result.WON) {
        LogState state = draft.state(root);
        Commit commit = won(draft, state, started, 1, 1);
        upkeep.after(state, draft.millis(), first.cleanup());
        return new Committed(state, Optional.of(commit));
      }
    }
    throw new TidelogException(
        ErrorCode.TABLE_EXISTS,
        "There is already a table at " + root + ". Open it, or choose another location.");
  }

  /** Commits a change that was prepared on {@code basis}, unless a later commit contradicts it. */
  public Committed commit(LogState basis, Change change) {
    return queue.run(new Request(basis, change));
  }

  /**
   * Does the same without waiting, except for room in the queue. Changes commit in the order in
   * which they were submitted. The future completes on a background thread.
   */
  public CompletableFuture<Committed> submit(LogState basis, Change change) {
    Request request = new Request(basis, change);
    queue.submit(request);
    return request
        .result()
        .whenCompleteAsync((result, failure) -> {}, root.environment().background());
  }

  /** Returns a caller's future, for which {@link #close} now waits. */
  public <T> CompletableFuture<T> promise(CompletableFuture<T> outcome) {
    CompletableFuture<Boolean> ended = outcome.handle((result, failure) -> true);
    var unused = promised.updateAndGet(earlier -> CompletableFuture.allOf(earlier, ended));
    return outcome;
  }

  /** Commits what {@code plan} makes of the latest state, planning again after each lost race. */
  public Committed commit(Function<LogState, Optional<Change>> plan) {
    return queue.run(new Request(plan));
  }

  /** Fails unless a commit could follow a state. Call it before writing any data file. */
  public void requireWritable(LogState state) {
    requireCommittable(state);
    requireWritableStore();
  }

  /** Does the same without touching the store, as a preview must. */
  public void requireCommittable(LogState state) {
    state.requireReadable().protocol().requireWritable(root.toString(), state.metadata());
    CommitMark own = ownLast;
    if (own != null && state.mark().filter(own::matches).isPresent()) {
      return;
    }
    Optional<String> source = ReplicaManifest.sourceOf(state);
    if (source.isPresent()) {
      throw new TidelogException(
          ErrorCode.READ_ONLY_REPLICA,
          root
              + " is a replica of "
              + Stores.redact(source.get())
              + ", and a commit would fork it. Write to the source, or run 'tidelog promote' to make it a table of its own.");
    }
  }

  /** Writes a checkpoint of a state now, without the cleanup that may follow one. */
  public void checkpoint(LogState state) {
    requireWritableStore();
    try {
      upkeep.checkpoint(state.requireReadable());
    } catch (TidelogException failure) {
      throw state.explain(failure);
    }
  }

  /** Waits for the commits that were accepted, and for the upkeep after them. */
  @Override
  public void close() {
    queue.close();
    requireNonNull(promised.get()).join();
    upkeep.await();
  }

  private void commitBatch(List<Request> batch) {
    LogState remembered = log.latestWithin(TRUSTED_IDLE);
    LogState head =
        batch.stream().anyMatch(request -> request.needsNewerThan(remembered))
            ? log.latest()
            : remembered;
    for (int attempt = 1; ; attempt++) {
      CommitGroup group = admit(batch, head);
      if (group.size() == 0) {
        return;
      }
      requireWritable(head);
      Change change = group.change();
      Instant started = root.environment().clock().instant();
      Optional<Draft> draft = stamper.draft(head, change);
      Publication.Result result =
          draft.isEmpty()
              ? Publication.Result.WITHDRAWN
              : new Publication(root, draft.get()).publish();
      if (result == Publication.Result.WON) {
        LogState state = draft.get().state(root);
        Commit commit = won(draft.get(), state, started, attempt, group.size());
        upkeep.after(state, draft.get().millis(), change.cleanup());
        group.complete(state, commit);
        return;
      }
      lost(head.version() + 1, attempt, started);
      head = log.latest();
    }
  }

  /** Settles the requests that fail or have nothing to do on this head, and groups the rest. */
  private CommitGroup admit(List<Request> batch, LogState head) {
    CommitGroup group = new CommitGroup();
    for (Request request : batch) {
      if (request.result().isDone()) {
        continue;
      }
      try {
        Optional<Change> change = request.on(head, ownWrites);
        if (change.isPresent()) {
          check(head, change.get());
          group.add(request, change.get());
        } else {
          request.result().complete(new Committed(head, Optional.empty()));
        }
      } catch (RuntimeException failure) {
        request.result().completeExceptionally(failure);
      }
    }
    return group;
  }

  private void check(@Nullable LogState head, Change change) {
    Metadata metadata = Stamper.metadata(head, change);
    Protocol protocol = Stamper.protocol(head, change);
    protocol.requireWritable(root.toString(), metadata);
    ChangeRules.check(change, root, protocol, metadata);
  }

  private void lost(long lostVersion, int attempt, Instant started) {
    if (attempt >= settings.maxAttempts()) {
      throw new ConflictException(
          ConflictException.Kind.TOO_MANY_ATTEMPTS,
          lostVersion,
          "took the last of this commit's " + attempt + " attempts");
    }
    settings.tell(listener -> listener.retrying(lostVersion, attempt));
    backOff.lost(attempt, started);
  }

  /** Records a commit that is durable. Nothing here may fail it. */
  private Commit won(Draft draft, LogState state, Instant started, int attempts, int callers) {
    ownLast = state.mark().orElse(null);
    backOff.won(started);
    draft.applications().forEach(written -> ownWrites.put(written.appId(), written));
    log.committed(state, started);
    Commit commit = Timeline.describe(timeOf(draft, state), draft.info());
    Duration lead = Duration.between(started, Instant.ofEpochMilli(draft.millis()));
    boolean farAhead = lead.compareTo(FAR_AHEAD) > 0;
    if (farAhead && !warnedOfClock) {
      Warnings.warn(
          "The last timestamp of "
              + root
              + " is "
              + lead.toMinutes()
              + " minutes ahead of this clock, so commits are stamped "
              + commit.timestamp()
              + " and on, 1 ms apart. Check the clocks of this and the other writers.");
      settings.tell(listener -> listener.clockBehind(lead));
    }
    warnedOfClock = farAhead;
    settings.tell(listener -> listener.committed(commit, attempts, callers));
    return commit;
  }

  private CommitTime timeOf(Draft draft, LogState state) {
    Instant stamped = Instant.ofEpochMilli(draft.millis());
    if (state.hasInCommitTimestamps()) {
      return new CommitTime(state.version(), stamped, TimestampSource.IN_COMMIT);
    }
    try {
      return timeline.upTo(state).of(state.version());
    } catch (TidelogException mtimeUnreadable) {
      return new CommitTime(state.version(), stamped, TimestampSource.FILE_TIME);
    }
  }

  private void requireWritableStore() {
    if (!storeChecked) {
      root.requireWritable();
      storeChecked = true;
    }
  }
}
