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
import java.util.List;
import java.util.function.Consumer;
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
    if (runner != null || !source.isLocal() || !replica.isLocal()) {
      run(copies, results);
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

  private <R extends Serializable> void run(List<? extends Job<R>> jobs, Consumer<R> results) {
    if (runner == null || jobs.size() <= 1) {
      try (ReadAhead<R> running =
          ReadAhead.map(
              source.environment().workers(),
              jobs.iterator(),
              AHEAD,
              job -> job.run(source.store(), replica.store()))) {
        running.forEachRemaining(results);
      }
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
