package dev.tidelog.internal.io;

import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;

/** Runs file work on this process's workers. */
public final class LocalRunner implements TaskRunner {
  private static final int AT_ONCE = 16;

  private final Executor workers;

  public LocalRunner(Environment environment) {
    this.workers = environment.workers();
  }

  @Override
  public <R extends Serializable> List<R> run(
      List<? extends StoreTask<R>> tasks, StoreProvider stores) {
    List<R> results = new ArrayList<>(tasks.size());
    try (ReadAhead<R> running =
        ReadAhead.map(workers, tasks.iterator(), AT_ONCE, task -> runOne(task, stores))) {
      running.forEachRemaining(results::add);
    }
    return results;
  }

  private static <R extends Serializable> R runOne(StoreTask<R> task, StoreProvider stores) {
    try {
      return task.run(stores);
    } catch (IOException e) {
      throw TableRoot.failure("finish", "a piece of file work", e);
    }
  }
}
