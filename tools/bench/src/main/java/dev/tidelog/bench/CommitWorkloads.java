package dev.tidelog.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Commit rates: one writer, many threads, several processes. */
record CommitWorkloads(Bench bench) {
  private static final int THREADS = 64;
  private static final int PROCESSES = 4;

  /** Four compilers share the processors with the writers, and take this long to settle. */
  private static final int WARM_UP_RACES = 12;

  /** The JVM's compilers take this many runs to finish with the path of a commit. */
  private static final int WARM_UP_RUNS = 10;

  /**
   * Holds commits against what the disk can do, once the JVM is warm. Its first run is shown beside
   * that.
   */
  List<Result> warmRates() throws IOException {
    Fixtures fixtures = bench.fixtures();
    Path table = fixtures.scratch("commits");
    int end = WARM_UP_RUNS + bench.runs();
    Bench longer = bench.withRuns(end - 1);
    List<Samples> rates =
        longer.alternateFromCold(
            longer.probe(Contender.Name.TIDELOG, Probe.Task.BARE_LOOP, table, fixtures.size(3000)),
            longer.probe(Contender.Name.TIDELOG, Probe.Task.COMMITS, table, fixtures.size(3000)),
            longer.probe(
                Contender.Name.TIDELOG,
                Probe.Task.GROUP_COMMITS,
                table,
                THREADS,
                fixtures.size(1000)));
    Fixtures.delete(table);
    Samples bare = rates.get(0).part(WARM_UP_RUNS, end);
    Samples one = rates.get(1);
    Samples group = rates.get(2);
    return List.of(
        Result.rate(
            "one writer on a warm JVM (" + cold(one) + ")",
            one.part(WARM_UP_RUNS, end),
            "bare write, fsync, link, fsync",
            bare,
            0.6),
        Result.rate(
            THREADS
                + " threads with group commit, warm ("
                + cold(group)
                + "; "
                + group.answer()
                + ")",
            group.part(WARM_UP_RUNS, end),
            "the bare loop",
            bare,
            10));
  }

  private static String cold(Samples rates) {
    return "cold " + rates.part(0, 1).describe("/s");
  }

  List<Result> rates() throws IOException {
    Fixtures fixtures = bench.fixtures();
    Path table = fixtures.scratch("commits");
    List<Samples> rates =
        bench.alternate(
            bench.probe(Contender.Name.TIDELOG, Probe.Task.COMMITS, table, fixtures.size(3000)),
            bench.probe(Contender.Name.KERNEL, Probe.Task.COMMITS, table, fixtures.size(200)));
    Samples ours = rates.get(0);
    Samples kernel = rates.get(1);
    int millis = fixtures.size(3000);
    List<LongSummaryStatistics> races = races(table, millis);
    List<Double> totals = races.stream().map(race -> race.getSum() * 1000.0 / millis).toList();
    List<Double> leastShares = races.stream().map(race -> race.getMin() * 1000.0 / millis).toList();
    Fixtures.delete(table);
    Samples total = new Samples(totals, "");
    Samples fair = new Samples(List.of(total.median() / PROCESSES), "");
    return List.of(
        Result.rate("one writer, a checkpoint every 100", ours, "Kernel", kernel, 30),
        Result.rate(PROCESSES + " processes on one table", total, "one writer", ours, 0.5),
        Result.rate(
            "the slowest of those", new Samples(leastShares, ""), "an equal share", fair, 0.5));
  }

  /** Returns the writers' commits in each counted race. The first races warm their JVMs up. */
  private List<LongSummaryStatistics> races(Path folder, int millis) throws IOException {
    List<Process> writers = new ArrayList<>();
    List<LongSummaryStatistics> races = new ArrayList<>();
    try {
      for (int i = 0; i < PROCESSES; i++) {
        writers.add(
            bench
                .probe(
                    Contender.Name.TIDELOG, Probe.Task.RACING_COMMITS, folder, "writer" + i, millis)
                .start());
        Bench.reply(writers.get(i));
      }
      for (int run = 0; run < WARM_UP_RACES + bench.runs(); run++) {
        races.add(race(writers, folder.resolve("race" + run)));
      }
    } finally {
      writers.forEach(Process::destroy);
    }
    return races.subList(WARM_UP_RACES, races.size());
  }

  private static LongSummaryStatistics race(List<Process> writers, Path table) throws IOException {
    TidelogContender.createForFiles(table);
    for (Process writer : writers) {
      writer.outputWriter(UTF_8).append(table + "\n").flush();
    }
    LongSummaryStatistics commits = new LongSummaryStatistics();
    for (Process writer : writers) {
      commits.accept(Long.parseLong(Bench.reply(writer)));
    }
    CommitProbes.requireFiles(table, commits.getSum());
    return commits;
  }
}
