package dev.tidelog.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reading and checkpointing large logs. */
record LogWorkloads(Bench bench) {
  static final int LONG_COMMITS = 100_000;
  static final int WIDE_COMMITS = 100;
  static final int WIDE_FILES = 10_000;

  /** The commits of the log that begins with {@code wide}. */
  static final int WIDER_COMMITS = WIDE_COMMITS + 10;

  static final int LOOKUPS = 10_000;

  Iterable<Result> lookups() throws IOException {
    int commits = bench.fixtures().size(LONG_COMMITS);
    Path table = bench.fixtures().checkpointed(commits, 1);
    return Bench.oneByOne(
        () ->
            versus(
                "version for a time in `long`, warm handle",
                bench.probe(
                    Contender.Name.TIDELOG, Probe.Task.WARM_LOOKUPS, table, commits, LOOKUPS),
                bench.probe(Contender.Name.KERNEL, Probe.Task.WARM_LOOKUPS, table, commits, 1),
                1000),
        () ->
            versus(
                "the same, on a new handle",
                bench.probe(
                    Contender.Name.TIDELOG,
                    Probe.Task.NEW_HANDLE_LOOKUPS,
                    table,
                    commits,
                    LOOKUPS / 10),
                bench.probe(
                    Contender.Name.KERNEL, Probe.Task.NEW_HANDLE_LOOKUPS, table, commits, 1),
                100));
  }

  Iterable<Result> files() throws IOException {
    int files = bench.fixtures().size(WIDE_FILES);
    Path checkpointed = bench.fixtures().checkpointed(WIDE_COMMITS, files);
    return Bench.oneByOne(
        () ->
            both(
                "all files of `wide` with statistics, from a checkpoint",
                5,
                Probe.Task.FILES,
                checkpointed),
        () ->
            both(
                "the same, from JSON commits",
                4,
                Probe.Task.FILES,
                bench.fixtures().log(WIDE_COMMITS, files)),
        () ->
            both(
                "files of `wide` in one partition and a range of `id`",
                10,
                Probe.Task.SELECTED_FILES,
                checkpointed,
                WIDE_COMMITS * files));
  }

  Iterable<Result> checkpoints() {
    return Bench.oneByOne(
        () -> checkpoint("checkpoint of `wide` from its commits", 3, 0, WIDE_COMMITS),
        () ->
            checkpoint(
                "the next checkpoint, after 10 more commits", 10, WIDE_COMMITS, WIDER_COMMITS));
  }

  List<Result> describe() throws IOException {
    Path table = bench.fixtures().log(bench.fixtures().size(1000), 1);
    List<Samples> both =
        bench.inTurn(
            () -> {},
            bench.tidelog("describe", table, "--json"),
            bench.probe(Contender.Name.KERNEL, Probe.Task.DESCRIBE, table));
    String answer =
        Stream.of("version", "timestampMillis", "numFiles", "sizeBytes")
            .map(
                key ->
                    both.get(0)
                        .answer()
                        .replaceFirst("(?s).*?\"" + key + "\"\\s*:\\s*(\\d+).*", "$1"))
            .collect(Collectors.joining(" ", "", System.lineSeparator()));
    return List.of(
        Result.speedUp(
            "`describe` of 1,000 commits, whole process",
            new Samples(both.get(0).values(), answer),
            both.get(1),
            4));
  }

  private List<Result> checkpoint(String workload, double target, int before, int commits)
      throws IOException {
    Fixtures fixtures = bench.fixtures();
    Path log = fixtures.log(WIDER_COMMITS, fixtures.size(WIDE_FILES));
    return versus(
        workload,
        bench.probe(
            Contender.Name.TIDELOG,
            Probe.Task.CHECKPOINT,
            fixtures.scratch("our-checkpoint"),
            log,
            before,
            commits),
        bench.probe(
            Contender.Name.KERNEL,
            Probe.Task.CHECKPOINT,
            fixtures.scratch("checkpoint"),
            log,
            before,
            commits),
        target);
  }

  private List<Result> both(String workload, double target, Probe.Task task, Object... arguments)
      throws IOException {
    return versus(
        workload,
        bench.probe(Contender.Name.TIDELOG, task, arguments),
        bench.probe(Contender.Name.KERNEL, task, arguments),
        target);
  }

  private List<Result> versus(
      String workload, ProcessBuilder ours, ProcessBuilder kernel, double target)
      throws IOException {
    List<Samples> times = bench.alternate(ours, kernel);
    return List.of(Result.speedUp(workload, times.get(0), times.get(1), target));
  }
}
