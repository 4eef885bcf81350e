package dev.tidelog.conformance.stores;

import dev.tidelog.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One thread with a handle of its own, against six that share another, on a new table in S3. */
final class WriterRace {
  private static final int BUSY_THREADS = 6;

  /** How many commits each side made. */
  record Shares(int busyHandle, int secondWriter) {
    int total() {
      return busyHandle + secondWriter;
    }
  }

  private final AtomicInteger busy = new AtomicInteger();
  private final AtomicInteger second = new AtomicInteger();
  private final Predicate<Shares> isOver;

  private WriterRace(Predicate<Shares> isOver) {
    this.isOver = isOver;
  }

  static Shares run(LatencyProxy proxy, Duration roundTrip, Predicate<Shares> isOver) {
    WriterRace race = new WriterRace(isOver);
    String location = Site.S3.newLocation();
    try (Table shared = Table.create(location, DistantTable.definition(), Site.through(proxy));
        Table own = Table.open(location, Site.through(proxy))) {
      proxy.during(roundTrip, () -> race.between(shared, own));
    }
    return race.shares();
  }

  private void between(Table shared, Table own) {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletableFuture.allOf(
              IntStream.rangeClosed(0, BUSY_THREADS)
                  .<Runnable>mapToObj(
                      thread -> thread == 0 ? () -> write(own, second) : () -> write(shared, busy))
                  .map(writer -> CompletableFuture.runAsync(writer, threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } finally {
      threads.shutdownNow();
    }
  }

  /** A commit that ends after the race does not count, since a starved writer makes one then. */
  private void write(Table table, AtomicInteger commits) {
    while (!isOver.test(shares())) {
      table.append(List.of(new DistantTable.Event(1, true)));
      if (!isOver.test(shares())) {
        commits.incrementAndGet();
      }
    }
  }

  private Shares shares() {
    return new Shares(busy.get(), second.get());
  }
}
