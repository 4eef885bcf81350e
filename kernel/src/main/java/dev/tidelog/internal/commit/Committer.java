package dev.tidelog.internal.commit;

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
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.time.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a handle's commits. Any failure but {@code OUTCOME_UNKNOWN} means that nothing was
 * committed, so the caller may delete the files that it wrote for the change.
 */
public final class Committer implements AutoCloseable {

  private static final String NEW_TABLE_CHECKPOINT_INTERVAL = "100";
  private static final Duration FAR_AHEAD = Duration.ofMinutes(10);

  /** A handle that was idle for longer looks first, as its next version may have come and gone. */
  private static final Duration TRUSTED_IDLE = Duration.ofHours(1);

  /** How often a plan that has lost a race catches up with the log before it races again. */
  private static final int MAX_CATCH_UPS = 8;

  private final TableLog log;
  private final TableRoot root;
  private final Timeline timeline;
  private final CommitSettings settings;
  private final Stamper stamper;
  private final CommitQueue queue;
  private final PostCommitTasks postCommit;
  private final BackOff backOff;
  private final Map<String, AppTransaction> ownWrites = new ConcurrentHashMap<>();
  private final FailedBatches failedBatches = new FailedBatches();
  private final ReplicaGuard replicaGuard;
  private final StoreUsers storeUsers;
  private final Map<Object, CompletableFuture<?>> promised = new ConcurrentHashMap<>();

  /** The role under which the remembered head is known to be the table's. */
  private volatile ReplicaGuard.Role role = ReplicaGuard.Role.NEVER_COPIED;

  private volatile boolean storeChecked;
  private volatile @Nullable CommitMark ownLast;
  private volatile boolean lastFollowedRival;
  private volatile boolean warnedOfClock;

  public Committer(TableLog log, Timeline timeline, CommitSettings settings) {
    this.log = log;
    this.root = log.root();
    this.timeline = timeline;
    this.settings = settings;
    this.stamper = new Stamper(root, timeline);
    this.queue = new CommitQueue(root, settings.grouping(), failedBatches, this::commitBatch);
    this.replicaGuard = new ReplicaGuard(root);
    this.storeUsers = new StoreUsers(root);
    this.postCommit = new PostCommitTasks(log, settings);
    this.backOff = new BackOff(root);
  }

  /**
   * Commits version 0, which must hold the metadata. In-commit timestamps are on unless it says
   * otherwise. Fails with {@code TABLE_EXISTS} if there is a table, or another creator wins.
   */
  public Committed create(Change change) {
    long asked = System.nanoTime();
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
      if (new Publication(log.commits(), draft).publish() == Publication.Result.WON) {
        LogState state = draft.state(log.commits());
        Commit commit = won(draft, state, started, 1, 1, asked);
        postCommit.after(state, draft.millis(), first);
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
   * Returns the state that this handle's last commit made, if the store is remote and the handle
   * has seen no other writer just before or since. A write may then save the requests that look for
   * a newer one.
   */
  public Optional<LogState> likelyLatest() {
    CommitMark own = ownLast;
    return root.isLocal() || own == null || lastFollowedRival
        ? Optional.empty()
        : Optional.of(log.latestWithin(TRUSTED_IDLE))
            .filter(state -> state.mark().filter(own::matches).isPresent());
  }

  /**
   * Starts the read that comes before every commit, and returns the way to commit on a basis with
   * its result. Call it before the data files are uploaded, so that both take one round trip.
   */
  public Function<Change, Committed> beginCommit(LogState basis) {
    ReplicaGuard.Look look = replicaGuard.lookAhead();
    return change -> queue.run(new Request(basis, change).after(look));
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

  /**
   * Runs a write from its first request to its last cleanup. It is refused at once on a closed
   * handle or an interrupted thread, and the store stays open until it has ended.
   */
  public <T> T writing(Supplier<T> write) {
    storeUsers.writeBegins();
    try {
      queue.requireAccepting();
      return Interrupts.explaining(write);
    } finally {
      storeUsers.writeEnded();
    }
  }

  /**
   * Does the same for a write that ends with a future, for which {@link #close} waits. If it fails
   * to start, the later batches of its applications are held back as after a failed commit.
   */
  public <T> CompletableFuture<T> writingAsync(
      List<AppTransaction> batch, Supplier<CompletableFuture<T>> write) {
    try {
      return writing(() -> promise(write.get()));
    } catch (RuntimeException | Error failure) {
      failedBatches.add(batch, FailedBatches.ALL_LATER_REQUESTS);
      throw failure;
    }
  }

  private <T> CompletableFuture<T> promise(CompletableFuture<T> outcome) {
    storeUsers.writeBegins();
    CompletableFuture<T> ended = outcome.whenComplete((result, failure) -> storeUsers.writeEnded());
    // The copy keeps a caller's cancel() from skipping the steps before it.
    CompletableFuture<T> given = ended.copy();
    for (CompletableFuture<T> future : List.of(ended, given)) {
      Object key = new Object();
      promised.put(key, future);
      var unused = future.whenComplete((result, failure) -> promised.remove(key));
    }
    return given;
  }

  /** Commits what {@code plan} makes of the latest state, planning again after each lost race. */
  public Committed commit(Function<LogState, Optional<Change>> plan) {
    return queue.run(new Request(plan));
  }

  /** Fails unless a commit could follow a state. Call it before writing any data file. */
  public void requireWritable(LogState state) {
    CatalogRules.requireCatalog(state);
    requireKnownFeatures(state);
    // Right after a commit of its own the handle saves the request, as each commit looks again.
    CommitMark own = ownLast;
    if (own == null || state.mark().filter(own::matches).isEmpty()) {
      replicaGuard.requirePrimary(state);
    }
    requireWritableStore();
  }

  /** Does the same without writing to the store, as a preview must. */
  public void requireCommittable(LogState state) {
    CatalogRules.requireCatalog(state);
    requireKnownFeatures(state);
    replicaGuard.requirePrimary(state);
  }

  /** Writes a checkpoint of a state now, without the cleanup that may follow one. */
  public void checkpoint(LogState state) {
    CatalogRules.requireCatalog(state);
    requireWritableStore();
    try {
      postCommit.checkpoint(state.requireReadable());
    } catch (TidelogException failure) {
      throw state.explain(failure);
    }
  }

  /**
   * Waits for the checkpoints and checksum files that earlier commits have left to the background.
   */
  public void awaitPostCommitTasks() {
    if (!postCommit.isRunningHere()) {
      postCommit.await();
    }
  }

  /**
   * Refuses new commits, waits for those that were accepted and for the upkeep after them, and
   * closes the store. A listener would wait for itself, so for it the background does the waiting.
   */
  @Override
  public void close() {
    CompletableFuture<?> drained = queue.close();
    Runnable finish =
        () -> {
          drained.join();
          promised.values().forEach(Committer::awaitQuietly);
          postCommit.await();
          storeUsers.handleClosed();
        };
    if (queue.isCommittingHere() || postCommit.isRunningHere()) {
      root.environment().background().execute(finish);
    } else {
      finish.run();
    }
  }

  /** Waits on the future itself, since its callback may be the caller, and precede a dependent. */
  private static void awaitQuietly(CompletableFuture<?> future) {
    try {
      future.join();
    } catch (CompletionException | CancellationException reportedToItsOwner) {
      // Only the end matters here.
    }
  }

  private void commitBatch(List<Request> batch) {
    boolean gaveWay = backOff.giveWay();
    ReplicaGuard.Look look =
        gaveWay ? replicaGuard.lookAhead() : batch.size() == 1 ? batch.get(0).look() : null;
    LogState remembered = log.latestWithin(TRUSTED_IDLE);
    LogState head =
        gaveWay || batch.stream().anyMatch(request -> request.needsNewerThan(remembered))
            ? log.latest()
            : remembered;
    for (int attempt = 1; ; attempt++) {
      CommitGroup group = admit(batch, head);
      for (int round = 0; ; round++) {
        if (group.size() == 0) {
          return;
        }
        boolean catchesUp = attempt > 1 && round < MAX_CATCH_UPS && batch.get(0).isPlanned();
        LogState current = confirmed(catchesUp ? log.latest() : head, look);
        look = null;
        if (current.isSameCommitAs(head)) {
          break;
        }
        head = current;
        group = admit(batch, head);
      }
      requireKnownFeatures(head);
      requireWritableStore();
      Change change = group.change();
      Instant started = root.environment().clock().instant();
      Optional<Draft> draft = stamper.draft(head, change);
      Publication.Result result =
          draft.isEmpty()
              ? Publication.Result.WITHDRAWN
              : new Publication(log.commits(), draft.get()).publish();
      if (result == Publication.Result.WON) {
        LogState state = draft.get().state(log.commits());
        Commit commit =
            won(draft.get(), state, started, attempt, group.size(), batch.get(0).madeAtNanos());
        postCommit.after(state, draft.get().millis(), change);
        group.complete(state, commit);
        return;
      }
      lost(head.version() + 1, attempt, started);
      look = replicaGuard.lookAhead();
      head = log.latest();
    }
  }

  /**
   * Fails if the table is a replica, and otherwise returns the state to commit on. If it has been a
   * replica since the last commit, a copy may have set the remembered head aside, or left a hole
   * after it.
   */
  private LogState confirmed(LogState head, ReplicaGuard.@Nullable Look look) {
    ReplicaGuard.Role now = replicaGuard.requirePrimary(head, look);
    if (now.equals(role)) {
      return head;
    }
    postCommit.forget();
    log.forget();
    LogState latest = log.latest();
    role = now;
    return latest;
  }

  private void requireKnownFeatures(LogState state) {
    state.requireReadable().protocol().requireWritable(root.toString(), state.metadata());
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
          failedBatches.requireNoneBefore(
              request.applications(), request.number(), head, group.applications());
          group.add(request, change.get());
        } else {
          request.result().complete(new Committed(head, Optional.empty()));
        }
      } catch (RuntimeException failure) {
        queue.fail(request, failure);
      }
    }
    return group;
  }

  private void check(@Nullable LogState head, Change change) {
    Metadata metadata = Stamper.metadata(head, change);
    Protocol protocol = Stamper.protocol(head, change);
    protocol.requireWritable(root.toString(), metadata);
    CatalogRules.checkCommit(log.commits(), head, protocol, metadata);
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
  private Commit won(
      Draft draft, LogState state, Instant started, int attempts, int callers, long askedNanos) {
    CommitMark before = ownLast;
    lastFollowedRival = before != null && before.version() + 1 != state.version();
    ownLast = state.mark().orElse(null);
    backOff.won(state.version(), started);
    for (AppTransaction written : draft.applications()) {
      ownWrites.put(written.appId(), written);
      failedBatches.written(written);
    }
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
    settings
        .events()
        .committed(
            root, commit, attempts, callers, Duration.ofNanos(System.nanoTime() - askedNanos));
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
