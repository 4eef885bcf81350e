package dev.tidelog.internal.recovery;

import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on the files of two tables: on this process's workers, or through a caller's runner.
 */
public final class FileWork {
  private static final int AHEAD = 32;
  private static final int LOCAL_BATCH = 1000;

  /** Between local disks, most copies that are under way are waiting for a sync. */
  private static final int LOCAL_COPIES = 64;

  /** A few more than the processors, since a read may have to wait too. */
  private static final int LOCAL_TURNS = Runtime.getRuntime().availableProcessors() + 2;

  /** A task opens its stores anew, which is worth it only for several files. */
  private static final int FILES_PER_TASK = 16;

  /** Work on one file, which can run in any process and more than once. */
  public interface Job<R extends Serializable> extends Serializable {
    R run(Store source, Store replica);

    /**
     * Tells whether it decodes nothing, so that only the limit on requests need bound such jobs.
     */
    default boolean isLight() {
      return false;
    }
  }

  private record Task<R extends Serializable>(URI source, URI replica, ArrayList<Job<R>> jobs)
      implements StoreTask<ArrayList<R>> {
    @Override
    public ArrayList<R> run(StoreProvider stores) throws IOException {
      try (Store from = stores.open(source);
          Store to = stores.open(replica)) {
        ArrayList<R> results = new ArrayList<>();
        jobs.forEach(job -> results.add(job.run(from, to)));
        return results;
      }
    }
  }

  private final TableRoot source;
  private final TableRoot replica;
  private final @Nullable TaskRunner runner;

  public FileWork(TableRoot source, TableRoot replica, @Nullable TaskRunner runner) {
    this.source = source;
    this.replica = replica;
    this.runner = runner;
  }

  public @Nullable TaskRunner runner() {
    return runner;
  }

  /** Returns how many jobs are worth gathering for one call. */
  public int batchSize() {
    return runner == null ? LOCAL_BATCH : Math.max(1, runner.filesPerBatch());
  }

  /** Returns the jobs' results, in their order. */
  public <R extends Serializable> List<R> run(List<? extends Job<R>> jobs) {
    List<R> results = new ArrayList<>(jobs.size());
    run(jobs, results::add);
    return results;
  }

  /** Copies files, and hands each result in order to this thread as soon as it is known. */
  public void copy(List<FileCopy> copies, Consumer<FileCopy.Result> results) {
    if (runner != null) {
      run(copies, results);
      return;
    }
    if (!source.isLocal() || !replica.isLocal()) {
      runHere(withoutLooksIfNew(copies), true, results);
      return;
    }
    try (CopyThrottle turns = new CopyThrottle(LOCAL_TURNS);
        ReadAhead<FileCopy.Result> running =
            ReadAhead.map(
                source.environment().background(),
                copies.iterator(),
                LOCAL_COPIES,
                copy -> turns.admit(() -> copy.run(source, replica, turns::inTurn)))) {
      running.forEachRemaining(results);
    }
  }

  /**
   * Files go in order, so a replica that lacks a batch's first file most likely lacks them all.
   * Then it is cheaper to send each, and to learn from a refusal that it was there.
   */
  private List<? extends Job<FileCopy.Result>> withoutLooksIfNew(List<FileCopy> copies) {
    return copies.size() > 1 && replica.statFile(copies.get(0).path()).isEmpty()
        ? copies.stream().map(FileCopy.Unasked::new).toList()
        : copies;
  }

  private <R extends Serializable> void runHere(
      List<? extends Job<R>> jobs, boolean light, Consumer<R> results) {
    TableRoot slower = replica.isLocal() ? source : replica;
    Function<Job<R>, R> run = job -> job.run(source.store(), replica.store());
    Iterator<Job<R>> all = List.<Job<R>>copyOf(jobs).iterator();
    try (ReadAhead<R> running =
        light
            ? slower.requestEach(all, AHEAD, run)
            : ReadAhead.map(source.environment().workers(), all, AHEAD, run)) {
      running.forEachRemaining(results);
    }
  }

  private <R extends Serializable> void run(List<? extends Job<R>> jobs, Consumer<R> results) {
    if (runner == null || jobs.size() <= 1) {
      runHere(jobs, jobs.stream().allMatch(Job::isLight), results);
      return;
    }
    List<Task<R>> tasks = new ArrayList<>();
    for (int from = 0; from < jobs.size(); from += FILES_PER_TASK) {
      List<? extends Job<R>> some =
          jobs.subList(from, Math.min(jobs.size(), from + FILES_PER_TASK));
      tasks.add(new Task<>(source.store().root(), replica.store().root(), new ArrayList<>(some)));
    }
    StoreProvider stores =
        root ->
            (root.equals(replica.store().root()) ? replica : source)
                .environment()
                .stores()
                .open(root);
    runner.run(tasks, stores).forEach(some -> some.forEach(results));
  }
}
