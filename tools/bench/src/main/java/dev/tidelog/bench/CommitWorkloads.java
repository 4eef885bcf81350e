package dev.tidelog.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Commit rates: one writer, many threads, several processes. */
record CommitWorkloads(Bench bench) {
  private static final int THREADS = 64;
  private static final int PROCESSES = 4;

  List<Result> rates() throws IOException {
    Fixtures fixtures = bench.fixtures();
    Path table = fixtures.scratch("commits");
    Samples bare =
        bench.probe(Contender.Name.TIDELOG, Probe.Task.BARE_LOOP, table, fixtures.size(3000));
    Samples ours =
        bench.probe(Contender.Name.TIDELOG, Probe.Task.COMMITS, table, fixtures.size(3000));
    Samples kernel =
        bench.probe(Contender.Name.KERNEL, Probe.Task.COMMITS, table, fixtures.size(200));
    Samples group =
        bench.probe(
            Contender.Name.TIDELOG, Probe.Task.GROUP_COMMITS, table, THREADS, fixtures.size(1000));
    List<Double> totals = new ArrayList<>();
    List<Double> leastShares = new ArrayList<>();
    for (int run = 0; run < bench.runs(); run++) {
      int millis = fixtures.size(3000);
      LongSummaryStatistics commits = race(fixtures.scratch("race"), millis);
      totals.add(commits.getSum() * 1000.0 / millis);
      leastShares.add(commits.getMin() * 1000.0 / millis);
    }
    Samples total = new Samples(totals, "");
    Samples fair = new Samples(List.of(total.median() / PROCESSES), "");
    return List.of(
        Result.rate("one writer, a checkpoint every 100", ours, "Kernel", kernel, 30),
        Result.rate("the same", ours, "bare write, fsync, link, fsync", bare, 0.6),
        Result.rate(
            THREADS + " threads with group commit (" + group.answer() + ")",
            group,
            "the bare loop",
            bare,
            10),
        Result.rate(PROCESSES + " processes on one table", total, "one writer", ours, 0.5),
        Result.rate(
            "the slowest of those", new Samples(leastShares, ""), "an equal share", fair, 0.5));
  }

  private LongSummaryStatistics race(Path table, int millis) throws IOException {
    TidelogContender.createForFiles(table);
    List<Process> writers = new ArrayList<>();
    for (int i = 0; i < PROCESSES; i++) {
      writers.add(
          bench.start(
              Contender.Name.TIDELOG, Probe.Task.RACING_COMMITS, table, "writer" + i, millis));
    }
    for (Process writer : writers) {
      if (writer.getInputStream().read() < 0) {
        throw new IOException("A writer failed while it warmed up");
      }
    }
    for (Process writer : writers) {
      writer.getOutputStream().write('\n');
      writer.getOutputStream().flush();
    }
    LongSummaryStatistics commits = new LongSummaryStatistics();
    for (Process writer : writers) {
      commits.accept((long) Bench.collect(writer).median());
    }
    CommitProbes.requireFiles(table, commits.getSum());
    return commits;
  }
}
