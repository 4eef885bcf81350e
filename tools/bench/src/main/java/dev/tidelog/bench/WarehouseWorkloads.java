package dev.tidelog.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Replicating many tables in one process with a 512 MB heap. */
record WarehouseWorkloads(Bench bench) {
  private static final int FOLLOWED_SECONDS = 30;

  List<Result> all() throws IOException {
    int tables = bench.fixtures().size(1000);
    Samples few =
        new Lake(bench, tables / 10).measure(WarehouseProbe.Task.IDLE_ROUNDS, bench.runs());
    Lake lake = new Lake(bench, tables);
    Samples many = lake.measure(WarehouseProbe.Task.IDLE_ROUNDS, bench.runs());
    Samples requests = lake.measure(WarehouseProbe.Task.REQUESTS, 1);
    List<Double> delays =
        lake.measure(WarehouseProbe.Task.DELAYS, FOLLOWED_SECONDS).values().stream()
            .sorted()
            .toList();
    String follow =
        " (following them with 10 busy ones: p50 "
            + Samples.number(delays.get(delays.size() / 2))
            + " ms, p99 "
            + Samples.number(delays.get(delays.size() * 99 / 100))
            + " ms from commit to replica)";
    return List.of(
        Result.cost(
            "a round of `copy --recursive` on 1,000 tables with nothing new" + follow,
            many,
            "100 tables",
            few,
            "ms",
            12),
        Result.cost(
            "its requests for each table, beyond finding them",
            requests,
            "allowed",
            new Samples(List.of(4.0), ""),
            "requests",
            1));
  }

  private static final class Lake {
    private final Path source;
    private final Path replica;

    Lake(Bench bench, int tables) throws IOException {
      this.source = bench.fixtures().scratch("lake");
      this.replica = bench.fixtures().scratch("standby");
      WarehouseProbe.fill(source, tables);
    }

    Samples measure(WarehouseProbe.Task task, int number) throws IOException {
      ProcessBuilder probe =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-Xmx512m",
              "-cp",
              System.getProperty("java.class.path"),
              WarehouseProbe.class.getName(),
              task.name(),
              source.toString(),
              replica.toString(),
              Integer.toString(number));
      return new Samples(Bench.timed(probe).answer().lines().map(Double::valueOf).toList(), "");
    }
  }
}
