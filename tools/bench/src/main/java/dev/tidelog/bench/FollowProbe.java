package dev.tidelog.bench;

import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How soon a follower in another process has a commit's rows, counted from the commit's own
 * timestamp.
 */
public final class FollowProbe {
  private static final Schema IDS = Schema.parse("id long");
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(20);
  private static final Samples LIMIT = new Samples(List.of(50.0), "");

  private FollowProbe() {}

  static List<Result> run(Bench bench) throws IOException {
    int perRun = bench.fixtures().size(1000);
    Samples all = delays(bench.fixtures().scratch("followed"), (bench.runs() + 1) * perRun);
    List<Double> p99 =
        IntStream.rangeClosed(1, bench.runs())
            .mapToObj(run -> p99(all.part(run * perRun, (run + 1) * perRun)))
            .toList();
    return List.of(
        Result.cost(
            "a follower in another process has a commit's rows, at p99",
            new Samples(p99, ""),
            "the limit of",
            LIMIT,
            "ms",
            1));
  }

  private static double p99(Samples run) {
    return run.values().stream().sorted().toList().get((run.values().size() * 99 - 1) / 100);
  }

  /**
   * Commits single rows beside a follower, and returns the milliseconds that each took to reach it.
   */
  private static Samples delays(Path path, int commits) throws IOException {
    try (Table table = Table.create(path.toString(), IDS)) {
      Process follower = Bench.java(List.of(), FollowProbe.class, Stream.of(path, commits)).start();
      try {
        Bench.reply(follower);
        Random pauses = new Random(1);
        for (long id = 1; id <= commits; id++) {
          // An even pace could fall into step with the follower's polls.
          LockSupport.parkNanos(pauses.nextLong(LONGEST_PAUSE.toNanos()));
          table.append(Rows.of(IDS, List.of(Row.of(IDS, id))));
        }
        return new Samples(
            Stream.of(Bench.reply(follower).split(" ", -1)).map(Double::valueOf).toList(), "");
      } finally {
        follower.destroy();
      }
    }
  }

  /** Follows a table up to a version, and then prints each commit's delay in milliseconds. */
  public static void main(String[] arguments) {
    try (Table table = Table.open(arguments[0])) {
      TableFollower follower = TableFollower.of(table);
      if (follower.poll().isEmpty()) {
        throw new IllegalStateException("The follower gave no snapshot");
      }
      System.out.println("ready");
      StringJoiner delays = new StringJoiner(" ");
      for (long id = 1; id <= Long.parseLong(arguments[1]); id++) {
        TableFollower.Batch batch = follower.poll(Duration.ofMinutes(1)).orElseThrow();
        if (!batch.rows().toList().stream()
            .map(row -> row.getLong("id"))
            .toList()
            .equals(List.of(id))) {
          throw new IllegalStateException("The wrong rows in version " + id);
        }
        delays.add(
            Double.toString(
                Duration.between(batch.commit().timestamp(), Instant.now()).toNanos() / 1e6));
      }
      System.out.println(delays);
    }
  }
}
