package dev.tidelog.work;

import dev.tidelog.storage.StoreProvider;
import java.io.Serializable;
import java.util.List;

/**
 * Decides where the file work of a copy, a verification, a vacuum or a search for tables runs.
 * Planning and commits stay with the caller. Without a runner, the work runs on this process's
 * threads.
 */
public interface TaskRunner {
  /**
   * Runs every task, in any order and possibly more than once, and returns the results in the order
   * of the tasks. It throws if a task keeps failing. The tables of a warehouse call it from several
   * threads at once.
   *
   * @param stores the caller's own stores, for tasks that run in this process
   */
  <R extends Serializable> List<R> run(List<? extends StoreTask<R>> tasks, StoreProvider stores);

  /** Returns how many files a caller should gather, where it has that many, before it calls. */
  default int filesPerBatch() {
    return 1000;
  }
}
