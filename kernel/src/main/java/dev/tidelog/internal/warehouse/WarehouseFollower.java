package dev.tidelog.internal.warehouse;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.WorkerTasks;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.recovery.RecoveryPoint;
import dev.tidelog.internal.recovery.copy.Copier;
import dev.tidelog.internal.recovery.copy.CopySettings;
import dev.tidelog.internal.recovery.copy.Follower;
import dev.tidelog.internal.recovery.copy.Glance;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.TableResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * Keeps a warehouse's replica up with it. After each pause it asks every table, by one request,
 * whether it has anything new, and queues those that have. The copies run in the background, so a
 * large one holds up no other table.
 *
 * <p>Only the calling thread changes a table's {@link Progress}.
 */
public final class WarehouseFollower {
  private static final int GLANCES_AT_ONCE = 32;

  /** The search for new tables takes at most one part in this many of the time. */
  private static final int SEARCH_SHARE = 10;

  /** Times are since the start. */
  private static final class Progress {
    Optional<RecoveryPoint> point = Optional.empty();
    Duration lookAgainAt = Duration.ZERO;
    Duration renewAt = Duration.ZERO;
    Duration pruneAt = Duration.ZERO;
    Duration backOff = Duration.ZERO;
    boolean isBusy;
    boolean mayResync;
    boolean isPruning;
    String lastFailure = "";
  }

  private record Job(String table, boolean resyncs, boolean prunes) {}

  private record Copied(CopyReport report, Optional<RecoveryPoint> point) {}

  private final FolderPair folders;
  private final Environment environment;
  private final BiFunction<TableContext, TableContext, CopySettings> settings;
  private final Duration pause;
  private final Map<String, Progress> tables = new TreeMap<>();
  private final Queue<Job> waiting = new ConcurrentLinkedQueue<>();
  private final Queue<Job> renewals = new ConcurrentLinkedQueue<>();
  private final Queue<TableResult<Copied>> finished = new ConcurrentLinkedQueue<>();
  private final List<FutureTask<Boolean>> copiers = new ArrayList<>();
  private final List<TableResult<CopyReport>> news = new ArrayList<>();
  private Set<String> unreadable = Set.of();
  private Duration elapsed = Duration.ZERO;
  private Duration searchAt = Duration.ZERO;

  public WarehouseFollower(
      FolderPair folders,
      BiFunction<TableContext, TableContext, CopySettings> settings,
      Duration pause) {
    Follower.requirePause(pause);
    this.folders = folders;
    this.environment = folders.source().environment();
    this.settings = settings;
    this.pause = pause;
  }

  /**
   * Runs until {@code carryOn} says no or the thread is interrupted, and then waits for the copies
   * under way.
   */
  public void run(Predicate<List<TableResult<CopyReport>>> carryOn) {
    TableSearch first = folders.source().search().requireAny(folders.source().root());
    TableSearch copies = folders.replica().search();
    NewReplicas replicas = new NewReplicas(folders, copies, first.tables());
    news.addAll(folders.vanished(first, copies));
    take(first);
    // Only the forks that the operator saw are set aside.
    tables.values().forEach(table -> table.mayResync = true);
    try {
      for (boolean wanted = true; wanted; news.clear()) {
        Instant start = environment.clock().instant();
        queueWhatChanged(replicas);
        environment.sleeper().sleep(pause);
        collect();
        search();
        elapsed = elapsed.plus(Collections.max(List.of(pause, since(start))));
        wanted = carryOn.test(List.copyOf(news));
      }
    } catch (TidelogException e) {
      if (!Thread.currentThread().isInterrupted()) {
        throw e;
      }
    } finally {
      waiting.clear();
      renewals.clear();
      boolean interrupted = Thread.interrupted();
      copiers.forEach(WorkerTasks::finish);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void search() {
    if (elapsed.compareTo(searchAt) < 0) {
      return;
    }
    Instant start = environment.clock().instant();
    try {
      take(folders.source().search());
      searchAt = elapsed.plus(since(start).multipliedBy(SEARCH_SHARE));
    } catch (TidelogException failure) {
      if (failure.code() != ErrorCode.STORAGE_FAILURE) {
        throw failure;
      }
      Warnings.warn("The search for new tables will be tried again. " + failure.getMessage());
      searchAt = elapsed.plus(Glance.RENEW_EVERY);
    }
  }

  private void take(TableSearch search) {
    search.tables().forEach(table -> tables.putIfAbsent(table, new Progress()));
    for (String table : List.copyOf(tables.keySet())) {
      if (!search.tables().contains(table) && search.covers(table) && !progressOf(table).isBusy) {
        tables.remove(table);
        news.add(folders.vanished(table));
      }
    }
    search
        .unreadable()
        .forEach(
            (folder, failure) -> {
              if (!unreadable.contains(folder)) {
                news.add(TableResult.failed(folder, failure));
              }
            });
    unreadable = search.unreadable().keySet();
  }

  private void queueWhatChanged(NewReplicas replicas) {
    List<String> idle =
        tables.keySet().stream()
            .filter(table -> !progressOf(table).isBusy && isDue(progressOf(table).lookAgainAt))
            .toList();
    int atOnce = folders.source().root().isLocal() ? 1 : GLANCES_AT_ONCE;
    for (TableResult<Boolean> glance :
        EachTable.run(environment, idle, atOnce, this::isUnchanged)) {
      Progress table = progressOf(glance.table());
      boolean hasNews = !glance.value().orElse(false);
      if (hasNews || isDue(table.renewAt)) {
        table.isBusy = true;
        table.isPruning = isDue(table.pruneAt);
        Job job = new Job(glance.table(), table.mayResync, table.isPruning);
        (hasNews ? waiting : renewals).add(job);
      }
    }
    copiers.removeIf(FutureTask::isDone);
    for (int more =
            Math.min(waiting.size() + renewals.size(), folders.parallelism() - copiers.size());
        more > 0;
        more--) {
      FutureTask<Boolean> copier = new FutureTask<>(() -> copyWhatWaits(replicas), true);
      copiers.add(copier);
      environment.background().execute(copier);
    }
  }

  private boolean isUnchanged(String table) {
    return progressOf(table)
        .point
        .filter(
            point ->
                point.glance() != null
                    && folders
                        .source()
                        .with(table, source -> Glance.isUnchanged(point, source.root())))
        .isPresent();
  }

  /** New commits and renewals take turns, so that neither kind can starve the other. */
  private void copyWhatWaits(NewReplicas replicas) {
    while (!waiting.isEmpty() || !renewals.isEmpty()) {
      for (Queue<Job> queue : List.of(waiting, renewals)) {
        Job job = queue.poll();
        if (job != null) {
          finished.add(
              TableResult.of(
                  job.table, () -> replicas.copy(job.table, (from, to) -> copy(job, from, to))));
        }
      }
    }
  }

  private Copied copy(Job job, TableContext from, TableContext to) {
    CopySettings asked = settings.apply(from, to).with(CopySettings.Option.FOLLOWING);
    asked = job.resyncs ? asked : asked.without(CopySettings.Option.RESYNC);
    CopyReport report =
        Copier.copy(from, to.root(), job.prunes ? asked : asked.without(CopySettings.Option.PRUNE));
    return new Copied(report, RecoveryPoint.read(to.root()));
  }

  private void collect() {
    for (TableResult<Copied> result = finished.poll(); result != null; result = finished.poll()) {
      Progress table = progressOf(result.table());
      table.isBusy = false;
      table.point = result.value().flatMap(Copied::point);
      String failure = result.failure().map(String::valueOf).orElse("");
      boolean isNews =
          !failure.equals(table.lastFailure)
              || table.renewAt.isZero()
              || result
                  .value()
                  .map(Copied::report)
                  .filter(report -> report.filesCopied() > 0 || !report.pruned().isEmpty())
                  .isPresent();
      if (isNews) {
        news.add(result.map(Copied::report));
      }
      table.lastFailure = failure;
      table.renewAt = elapsed.plus(Glance.RENEW_EVERY);
      table.backOff = failure.isEmpty() ? Duration.ZERO : Follower.backOff(pause, table.backOff);
      table.lookAgainAt = elapsed.plus(table.backOff);
      if (failure.isEmpty()) {
        table.mayResync = false;
        table.pruneAt = table.isPruning ? elapsed.plus(Follower.PRUNE_EVERY) : table.pruneAt;
      }
    }
  }

  private Progress progressOf(String table) {
    return requireNonNull(tables.get(table));
  }

  private boolean isDue(Duration time) {
    return elapsed.compareTo(time) >= 0;
  }

  private Duration since(Instant start) {
    return Duration.between(start, environment.clock().instant()).abs();
  }
}
