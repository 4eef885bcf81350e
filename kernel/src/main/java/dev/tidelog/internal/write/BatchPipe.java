package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.Batching;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Passes batches on, so that a worker encodes one while the caller's thread makes the next. */
public final class BatchPipe {
  /** A few rows of a scan can keep whole pages in memory, which their own size does not show. */
  private static final int MAX_STEP_BATCHES = 4;

  private BatchPipe() {}

  /** Gives {@code sink} every batch, in order and one at a time. */
  public static void pipe(
      Executor workers, Iterator<ColumnBatch> batches, Consumer<ColumnBatch> sink) {
    List<ColumnBatch> step = take(batches);
    while (batches.hasNext()) {
      List<ColumnBatch> full = step;
      Supplier<List<ColumnBatch>> write =
          () -> {
            full.forEach(sink);
            return List.of();
          };
      // The first task always runs on the caller's thread, where its iterator expects to be used.
      step =
          ParallelTasks.all(workers, List.of(() -> take(batches), write), 2, Supplier::get).get(0);
    }
    step.forEach(sink);
  }

  /** Gathers enough to be worth handing to another thread. */
  private static List<ColumnBatch> take(Iterator<ColumnBatch> batches) {
    List<ColumnBatch> step = new ArrayList<>();
    for (long bytes = 0;
        bytes < Batching.MAX_BYTES && step.size() < MAX_STEP_BATCHES && batches.hasNext(); ) {
      ColumnBatch batch = batches.next();
      step.add(batch);
      bytes += Batching.bytes(batch, 0, batch.size());
    }
    return step;
  }
}
