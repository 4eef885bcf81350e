package dev.tidelog.internal.warehouse;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.write.ParallelTasks;
import dev.tidelog.recovery.TableResult;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Runs the same work on many tables, a bounded number at a time. */
public final class EachTable {
  /**
   * What one table's work may need of the heap: a compaction's buffers, or the paths of a million
   * files.
   */
  private static final long BYTES_PER_TABLE = 128L << 20;

  private static final int MAX_DEFAULT = 16;

  private EachTable() {}

  /** Returns as many tables as the heap has room for. */
  public static int defaultParallelism() {
    return (int)
        Math.max(1, Math.min(MAX_DEFAULT, Runtime.getRuntime().maxMemory() / BYTES_PER_TABLE));
  }

  /** Returns a result for each table and for each unreadable folder, in order of path. */
  public static <T> List<TableResult<T>> run(
      Environment environment, TableSearch search, int parallelism, Function<String, T> work) {
    List<TableResult<T>> results =
        new ArrayList<>(run(environment, search.tables(), parallelism, work));
    search
        .unreadable()
        .forEach((folder, failure) -> results.add(TableResult.failed(folder, failure)));
    results.sort(Comparator.comparing(TableResult::table));
    return List.copyOf(results);
  }

  /** Returns the results in the tables' order. A slow table holds up no other. */
  public static <T> List<TableResult<T>> run(
      Environment environment,
      Collection<String> tables,
      int parallelism,
      Function<String, T> work) {
    Queue<String> waiting = new ConcurrentLinkedQueue<>(tables);
    Map<String, TableResult<T>> results = new ConcurrentHashMap<>();
    try {
      ParallelTasks.all(
          environment.background(),
          Collections.nCopies(Math.min(parallelism, tables.size()), waiting),
          parallelism,
          queue -> {
            for (String table = queue.poll(); table != null; table = queue.poll()) {
              String name = table;
              results.put(name, TableResult.of(name, () -> work.apply(name)));
              if (Thread.currentThread().isInterrupted()) {
                queue.clear();
                throw new TidelogException(
                    ErrorCode.INTERRUPTED, "The work on the tables was interrupted. Run it again.");
              }
            }
            return true;
          });
    } finally {
      waiting.clear();
    }
    return tables.stream().map(table -> requireNonNull(results.get(table))).toList();
  }
}
