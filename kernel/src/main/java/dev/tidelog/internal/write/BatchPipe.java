package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Passes batches on, so that a worker encodes one while the caller's thread makes the next. */
public final class BatchPipe {
  private BatchPipe() {}

  /** Gives {@code sink} every batch, in order and one at a time. */
  public static void pipe(
      Executor workers, Iterator<ColumnBatch> batches, Consumer<ColumnBatch> sink) {
    Supplier<Optional<ColumnBatch>> next =
        () -> batches.hasNext() ? Optional.of(batches.next()) : Optional.empty();
    for (Optional<ColumnBatch> batch = next.get(); batch.isPresent(); ) {
      ColumnBatch full = batch.get();
      Supplier<Optional<ColumnBatch>> write =
          () -> {
            sink.accept(full);
            return Optional.empty();
          };
      // The first task always runs on the caller's thread, where its iterator expects to be used.
      batch = ParallelTasks.all(workers, List.of(next, write), 2, Supplier::get).get(0);
    }
  }
}
