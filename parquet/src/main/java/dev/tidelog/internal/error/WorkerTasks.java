package dev.tidelog.internal.error;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Brings the result or the failure of a worker's task back to the calling thread. */
public final class WorkerTasks {
  private WorkerTasks() {}

  /** Returns a task's result, running it here if no worker has started it. */
  public static <T> T finish(FutureTask<T> task) {
    task.run();
    try {
      return task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE, "Interrupted while waiting for a worker.", e);
    }
  }
}
