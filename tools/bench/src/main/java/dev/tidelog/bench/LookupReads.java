package dev.tidelog.bench;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.history.TimeBound;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Counts the commit files that a warm handle reads to find the version at a time. */
final class LookupReads {
  private static final int TARGET = 8;
  private static final Set<String> READS = Set.of("read", "open", "openRanges");

  private final Set<String> read = new HashSet<>();

  List<Result> count(Fixtures fixtures) throws IOException {
    int commits = fixtures.size(10 * LogWorkloads.LONG_COMMITS);
    long[] times = SyntheticLog.times(commits);
    Random random = new Random(5);
    IntSummaryStatistics files = new IntSummaryStatistics();
    TableOptions options =
        TableOptions.defaults().withStores(root -> counting(Stores.standard(Map.of()).open(root)));
    try (Table table = Table.open(fixtures.checkpointed(commits, 1).toString(), options)) {
      for (int i = -LogWorkloads.LOOKUPS; i < LogWorkloads.LOOKUPS; i++) {
        long time = random.nextLong(times[0], times[commits - 1]);
        read.clear();
        int version =
            (int) table.resolve(Instant.ofEpochMilli(time), TimeBound.AT_OR_BEFORE).version();
        if (times[version] > time || times[version + 1] <= time) {
          throw new IllegalStateException("The wrong version for the time " + time);
        }
        if (i >= 0) {
          files.accept(read.size());
        }
      }
    }
    return List.of(
        new Result(
            "commit files read for a time among a million commits, warm handle",
            "at most " + files.getMax() + ", mean " + Samples.number(files.getAverage()),
            "a limit of " + TARGET,
            files.getMax() / (double) TARGET,
            Result.Bound.AT_MOST,
            1));
  }

  /** A commit that does not exist is not read, and so does not count. */
  private Store counting(Store store) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(store, arguments);
                if (READS.contains(method.getName())
                    && arguments[0] instanceof String path
                    && path.endsWith(".json")) {
                  read.add(path);
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
