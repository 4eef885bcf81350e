package dev.tidelog.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** How cost and memory grow with a table. */
record GrowthWorkloads(Bench bench) {
  /** Two measurements of one cost differ by about this much on a shared machine. */
  private static final double SAME = 1.2;

  List<Result> millionCommits() throws IOException {
    return List.of(commits(bench.fixtures().size(2000)));
  }

  private Result commits(int commits) throws IOException {
    List<Samples> times =
        onBothLogs(
            (table, size) ->
                bench.probe(Contender.Name.TIDELOG, Probe.Task.COMMITS_ONTO, table, commits));
    return Result.cost(
        "a commit after a million commits", times.get(0), "in `long`", times.get(1), "µs", SAME);
  }

  /** Measures on a million commits, and on {@code long}. */
  private List<Samples> onBothLogs(BiFunction<Path, Integer, ProcessBuilder> probe)
      throws IOException {
    int few = bench.fixtures().size(LogWorkloads.LONG_COMMITS);
    return bench.alternate(
        probe.apply(bench.fixtures().checkpointed(10 * few, 1), 10 * few),
        probe.apply(bench.fixtures().checkpointed(few, 1), few));
  }

  List<Result> writerHeap() throws IOException {
    ProcessBuilder writer =
        bench.probe(
            Contender.Name.TIDELOG,
            Probe.Task.HEAP,
            bench.fixtures().scratch("heap"),
            bench.fixtures().size(200_000));
    List<Double> heap = Bench.timed(writer).answer().strip().lines().map(Double::valueOf).toList();
    return List.of(
        Result.cost(
            "a writer's heap late in 200,000 commits with cleanup",
            new Samples(heap.subList(heap.size() / 2, heap.size()), ""),
            "early",
            new Samples(heap.subList(0, heap.size() / 2), ""),
            "MB",
            SAME));
  }

  /** Runs each command once on {@code wide} in 512 MB, and on ten times that in 4 GB. */
  List<Result> heapLimits() throws IOException {
    Map<String, Samples> wide = commands(LogWorkloads.WIDE_COMMITS, "-Xmx512m");
    List<Result> results = new ArrayList<>();
    commands(10 * LogWorkloads.WIDE_COMMITS, "-Xmx4g")
        .forEach(
            (command, time) ->
                results.add(
                    Result.cost(
                        "`" + command + "` of ten times `wide` in 4 GB",
                        time,
                        "`wide` in 512 MB",
                        requireNonNull(wide.get(command)),
                        "ms",
                        12)));
    return results;
  }

  private Map<String, Samples> commands(int commits, String heap) throws IOException {
    Path table = bench.fixtures().scratch("limits");
    Path replica = bench.fixtures().scratch("replica");
    Fixtures.linkCommits(
        bench.fixtures().log(commits, bench.fixtures().size(LogWorkloads.WIDE_FILES)),
        table,
        0,
        commits);
    Map<String, Samples> times = new LinkedHashMap<>();
    for (String name :
        List.of("describe", "files", "checkpoint", "copy", "verify", "vacuum", "cleanup")) {
      ProcessBuilder command =
          switch (name) {
            case "copy" -> bench.tidelog(name, table, replica, "--json");
            // This table is a log without data files.
            case "verify" -> bench.tidelog(name, table, replica, "--log-only", "--json");
            default -> bench.tidelog(name, table, "--json");
          };
      command.environment().put("TIDELOG_OPTS", heap);
      times.put(name, Bench.timed(command.redirectOutput(ProcessBuilder.Redirect.DISCARD)));
    }
    Fixtures.delete(replica);
    return times;
  }
}
