package dev.tidelog.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongUnaryOperator;

/**
 * The measured JVM. It runs one task for one engine, and prints each sample and then the answer.
 */
public final class Probe {
  /** What a probe can measure. */
  enum Task {
    COMMITS,
    BARE_LOOP,
    GROUP_COMMITS,
    RACING_COMMITS,
    COMMITS_ONTO,
    HEAP,
    WARM_LOOKUPS,
    NEW_HANDLE_LOOKUPS,
    FILES,
    SELECTED_FILES,
    CHECKPOINT,
    DESCRIBE,
    APPEND,
    APPEND_BATCHES,
    SINK,
    SINK_HEAP,
    SCAN
  }

  /** Something done for its effect. */
  interface Step {
    void run() throws IOException;
  }

  /** One run, which gives one value. */
  interface Run {
    double measure() throws IOException;
  }

  /** The order to make no more runs, and to give the answer. */
  static final String ENOUGH = "enough";

  private static final long LOOKUP_SEED = 5;

  private final Contender engine;
  private final int runs;
  private final Path table;
  private final List<String> arguments;
  private String answer = "";

  private Probe(List<String> words) {
    this.engine = Contender.Name.valueOf(words.get(0)).start();
    this.runs = Integer.parseInt(words.get(2));
    this.table = Path.of(words.get(3));
    this.arguments = words.subList(4, words.size());
  }

  public static void main(String[] words) throws IOException {
    Probe probe = new Probe(List.of(words));
    probe.run(Task.valueOf(words[1]));
    System.out.println(probe.answer);
  }

  static double millis(Step step) throws IOException {
    long start = System.nanoTime();
    step.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private void run(Task task) throws IOException {
    CommitProbes commits = new CommitProbes(table);
    switch (task) {
      case COMMITS -> repeat(() -> commits.oneWriter(engine, number(0)));
      case BARE_LOOP -> repeat(() -> commits.bareLoop(number(0)));
      case GROUP_COMMITS -> {
        repeat(() -> commits.manyThreads(number(0), number(1)));
        answer = commits.latencies();
      }
      case RACING_COMMITS -> CommitProbes.race(arguments.get(0), number(1));
      case COMMITS_ONTO -> repeat(() -> commits.microsPerCommit(number(0)));
      case HEAP -> commits.heapMegabytes(number(0)).forEach(System.out::println);
      case WARM_LOOKUPS -> {
        preload();
        lookups(engine.versionsByTime(table));
      }
      case NEW_HANDLE_LOOKUPS ->
          lookups(millis -> engine.versionsByTime(table).applyAsLong(millis));
      case FILES -> repeat(() -> millis(() -> answer = engine.files(table, Optional.empty())));
      case SELECTED_FILES -> {
        long rows = (long) number(0) * SyntheticLog.ROWS_PER_FILE;
        Contender.Selection selection =
            new Contender.Selection(SyntheticLog.dayOf(100), rows / 4, rows / 2);
        repeat(() -> millis(() -> answer = engine.files(table, Optional.of(selection))));
      }
      case CHECKPOINT -> checkpoints(Path.of(arguments.get(0)), number(1), number(2));
      case DESCRIBE -> answer = engine.describe(table);
      case APPEND -> appends(() -> engine.appendRows(table, number(0)));
      case APPEND_BATCHES -> appends(() -> engine.appendBatches(table, number(0)));
      case SINK -> appends(() -> SinkWorkloads.write(table, number(0)));
      case SINK_HEAP -> SinkWorkloads.printHeap(table, number(0));
      case SCAN -> repeat(() -> millis(() -> answer = engine.scanRows(table)));
    }
  }

  private void appends(Step append) throws IOException {
    repeat(
        () -> {
          Fixtures.delete(table);
          return millis(append);
        });
    answer = new TidelogContender().scanRows(table);
  }

  /** Makes the lookups to come on another handle, so that their files are in the system's cache. */
  private void preload() throws IOException {
    long[] times = SyntheticLog.times(number(0));
    Random random = new Random(LOOKUP_SEED);
    LongUnaryOperator other = new TidelogContender().versionsByTime(table);
    for (int i = 0; i < (runs + 1) * number(1); i++) {
      var unused = other.applyAsLong(random.nextLong(times[0], times[times.length - 1]));
    }
  }

  /** Looks up random times, and holds each version against the generator's own times. */
  private void lookups(LongUnaryOperator versions) throws IOException {
    long[] times = SyntheticLog.times(number(0));
    Random random = new Random(LOOKUP_SEED);
    int lookups = number(1);
    Step batch =
        () -> {
          for (int i = 0; i < lookups; i++) {
            long time = random.nextLong(times[0], times[times.length - 1]);
            int found = Arrays.binarySearch(times, time);
            if (versions.applyAsLong(time) != (found >= 0 ? found : -found - 2)) {
              throw new IllegalStateException("The wrong version for the time " + time);
            }
          }
        };
    repeat(() -> millis(batch) / lookups);
    answer = "every version right";
  }

  /** Checkpoints {@code commits} of a log, after the engine's own checkpoint of the first few. */
  private void checkpoints(Path log, int before, int commits) throws IOException {
    if (before > 0) {
      Fixtures.linkCommits(log, table, 0, before);
      engine.checkpoint(table);
    }
    Fixtures.linkCommits(log, table, before, commits);
    Path folder = table.resolve("_delta_log");
    Path hint = folder.resolve("_last_checkpoint");
    byte[] oldHint = before > 0 ? Files.readAllBytes(hint) : null;
    String last = String.format(Locale.ROOT, "%020d", commits - 1);
    repeat(
        () -> {
          Files.deleteIfExists(folder.resolve(last + ".checkpoint.parquet"));
          Files.deleteIfExists(folder.resolve(last + ".crc"));
          Files.deleteIfExists(hint);
          if (oldHint != null) {
            Files.write(hint, oldHint);
          }
          return millis(() -> engine.checkpoint(table));
        });
    // With the commits gone, the answer can come only from the checkpoint.
    for (int version = 0; version < commits - 1; version++) {
      Files.delete(SyntheticLog.commit(table, version));
    }
    answer = new TidelogContender().files(table, Optional.empty());
  }

  private void repeat(Run run) throws IOException {
    repeat(runs, run);
  }

  static void repeat(int runs, Run run) throws IOException {
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (int i = 0; i <= runs; i++) {
      System.out.println("ready");
      String order = orders.readLine();
      if (order == null) {
        throw new IOException("The benchmark has stopped");
      } else if (order.equals(ENOUGH)) {
        return;
      }
      System.out.println(run.measure());
    }
  }

  private int number(int index) {
    return Integer.parseInt(arguments.get(index));
  }
}
