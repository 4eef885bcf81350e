package dev.tidelog.bench;

import dev.tidelog.Records;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Warehouse;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * The measured JVM for a warehouse. It takes a task, the source's folder, the replica's and a
 * number, and prints one value a line.
 */
public final class WarehouseProbe {
  /** What it can measure. */
  enum Task {
    /** The milliseconds of so many rounds with nothing new. */
    IDLE_ROUNDS,
    /** The requests that such a round makes for each table, beyond finding them. */
    REQUESTS,
    /**
     * The milliseconds from each commit to its arrival, while ten tables commit for so many
     * seconds.
     */
    DELAYS
  }

  static final Duration PAUSE = Duration.ofMillis(100);
  private static final int BUSY_TABLES = 10;
  private static final Duration COMMIT_EVERY = Duration.ofMillis(50);
  private static final Duration WARM_UP = Duration.ofSeconds(10);

  private record Event(long id) {}

  private record Pending(Path commit, long sinceNanos) {}

  private WarehouseProbe() {}

  /** Makes tables of one file each, fifty to a folder. */
  static void fill(Path lake, int tables) {
    for (int i = 0; i < tables; i++) {
      try (Table table =
          Table.create(lake.resolve(nameOf(i)).toString(), Records.schema(Event.class))) {
        table.append(List.of(new Event(i)));
      }
    }
  }

  private static String nameOf(int table) {
    return "schema" + table / 50 + "/table" + table;
  }

  public static void main(String[] words) throws IOException {
    int number = Integer.parseInt(words[3]);
    WarehouseReplication backup = Replication.between(words[1], words[2]).recursively();
    int tables = round(backup);
    switch (Task.valueOf(words[0])) {
      case IDLE_ROUNDS -> {
        // The same work warms the JVM for a small warehouse as for a large one.
        for (int seen = 0; seen < 5000; seen += tables) {
          round(backup);
        }
        for (int run = 0; run < number; run++) {
          System.out.println(Probe.millis(() -> round(backup)));
        }
      }
      case REQUESTS -> System.out.println((double) requests(words[1], words[2]) / tables);
      case DELAYS ->
          delays(backup, Path.of(words[1]), Path.of(words[2]), tables, Duration.ofSeconds(number));
    }
  }

  private static int round(WarehouseReplication backup) {
    return backup.copy().stream().map(TableResult::orElseThrow).toList().size();
  }

  private static long requests(String lake, String standby) {
    AtomicLong calls = new AtomicLong();
    TableOptions counted =
        TableOptions.defaults()
            .withStores(
                root -> {
                  Store real = Stores.standard(Map.of()).open(root);
                  return (Store)
                      Proxy.newProxyInstance(
                          Store.class.getClassLoader(),
                          new Class<?>[] {Store.class},
                          (proxy, method, values) -> {
                            calls.addAndGet(values == null ? 0 : 1);
                            try {
                              return method.invoke(real, values);
                            } catch (InvocationTargetException e) {
                              throw e.getCause();
                            }
                          });
                });
    Warehouse.at(lake, counted).tables();
    Warehouse.at(standby, counted).tables();
    long finding = calls.getAndSet(0);
    round(Replication.between(lake, standby, counted).recursively());
    return calls.get() - finding;
  }

  private static void delays(
      WarehouseReplication backup, Path lake, Path standby, int tables, Duration length) {
    AtomicBoolean following = new AtomicBoolean(true);
    CompletableFuture<Void> follower =
        CompletableFuture.runAsync(
            () ->
                backup.follow(
                    PAUSE,
                    news -> {
                      news.forEach(TableResult::orElseThrow);
                      return following.get();
                    }),
            task -> new Thread(task).start());
    List<String> names =
        IntStream.range(0, BUSY_TABLES).mapToObj(i -> nameOf(i * tables / BUSY_TABLES)).toList();
    List<Table> busy =
        names.stream().map(name -> Table.open(lake.resolve(name).toString())).toList();
    List<Pending> pending = new ArrayList<>();
    long counted = System.nanoTime() + WARM_UP.toNanos();
    long next = System.nanoTime();
    for (int commits = 0;
        (next < counted + length.toNanos() || !pending.isEmpty()) && !follower.isDone();
        LockSupport.parkNanos(2_000_000)) {
      if (System.nanoTime() >= next && next < counted + length.toNanos()) {
        int table = commits++ % BUSY_TABLES;
        long version = busy.get(table).append(List.of(new Event(commits))).version();
        pending.add(
            new Pending(
                SyntheticLog.commit(standby.resolve(names.get(table)), version),
                System.nanoTime()));
        next += COMMIT_EVERY.toNanos();
      }
      pending.removeIf(
          commit -> {
            boolean arrived = Files.exists(commit.commit);
            if (arrived && commit.sinceNanos >= counted) {
              System.out.println((System.nanoTime() - commit.sinceNanos) / 1e6);
            }
            return arrived;
          });
    }
    following.set(false);
    follower.join();
    busy.forEach(Table::close);
  }
}
