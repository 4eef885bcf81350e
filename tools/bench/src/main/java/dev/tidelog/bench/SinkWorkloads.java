package dev.tidelog.bench;

import dev.tidelog.Sink;
import dev.tidelog.Table;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * A sink with its defaults, which eight threads feed one row at a time, each as a partition of its
 * own.
 */
final class SinkWorkloads {
  private static final int THREADS = 8;
  private static final int ROUNDS = 10;

  private SinkWorkloads() {}

  static List<Result> run(Bench bench) throws IOException {
    int rows = bench.fixtures().size(10_000_000);
    List<Samples> times =
        bench.alternate(
            bench.probe(
                Contender.Name.TIDELOG, Probe.Task.SINK, bench.fixtures().scratch("sink"), rows),
            bench.probe(
                Contender.Name.TIDELOG,
                Probe.Task.APPEND,
                bench.fixtures().scratch("our-rows"),
                rows));
    times.get(0).requireSameAnswer(times.get(1));
    ProcessBuilder cramped =
        bench.probe(
            Contender.Name.TIDELOG,
            Probe.Task.SINK_HEAP,
            bench.fixtures().scratch("sink"),
            2 * rows);
    cramped.command().replaceAll(word -> word.replaceFirst("^(-Xm[sx]).*", "$1256m"));
    List<Double> heap = Bench.timed(cramped).answer().strip().lines().map(Double::valueOf).toList();
    return List.of(
        Result.rate(
            "a sink, fed those rows singly by 8 threads",
            rate(rows, times.get(0)),
            "one append",
            rate(rows, times.get(1)),
            0.7),
        Result.cost(
            "its heap late in 20 million rows, in 256 MB",
            new Samples(heap.subList(ROUNDS / 2, ROUNDS), ""),
            "early",
            new Samples(heap.subList(0, ROUNDS / 2), ""),
            "MB",
            1.2));
  }

  private static Samples rate(int rows, Samples millis) {
    return new Samples(
        millis.values().stream().map(each -> rows * 1000.0 / each).toList(), millis.answer());
  }

  static void write(Path path, int rows) {
    try (Table table = Table.create(path.toString(), MixedRows.SCHEMA);
        Sink sink = table.sink("bench").open()) {
      feed(sink, 0, rows);
    }
  }

  /** Prints the megabytes in use after each tenth of the rows, once the sink is flushed. */
  static void printHeap(Path path, int rows) {
    try (Table table = Table.create(path.toString(), MixedRows.SCHEMA);
        Sink sink = table.sink("bench").open()) {
      for (long round = 0; round < ROUNDS; round++) {
        feed(sink, round * (rows / ROUNDS), rows / ROUNDS);
        sink.flush();
        System.gc();
        System.out.println(
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6);
      }
    }
  }

  private static void feed(Sink sink, long first, long rows) {
    CompletableFuture.allOf(
            IntStream.range(0, THREADS)
                .mapToObj(
                    thread ->
                        CompletableFuture.runAsync(
                            () -> {
                              String partition = "p" + thread;
                              long end = first + rows * (thread + 1) / THREADS;
                              for (long id = first + rows * thread / THREADS; id < end; id++) {
                                sink.add(partition, id, MixedRows.row(id));
                              }
                            },
                            task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
