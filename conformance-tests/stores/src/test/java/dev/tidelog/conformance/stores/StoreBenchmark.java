package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Prints the figures for object stores in docs/performance.md. Run {@code
 * tools/bench/object-store}.
 */
public final class StoreBenchmark {
  private static final Duration ROUND_TRIP = Duration.ofMillis(30);
  private static final Duration RACE = Duration.ofSeconds(30);
  private static final int COPY_COMMITS = 20;
  private static final int COPY_FILES = 2_000;
  private static final int IN_FLIGHT = 32;
  private static final int RUNS = 3;

  private StoreBenchmark() {}

  /** Takes any of {@code race}, {@code copy}, {@code requests} and {@code memory}. */
  public static void main(String[] parts) throws Exception {
    try (LatencyProxy proxy = Site.proxy()) {
      for (String part : parts) {
        switch (part) {
          case "race" -> race(proxy);
          case "copy" -> copy(proxy);
          case "requests" -> requests();
          case "memory" -> memory();
          default ->
              throw new IllegalArgumentException(
                  "There is no part '" + part + "'. Choose from race, copy, requests and memory.");
        }
      }
    }
  }

  private static void race(LatencyProxy proxy) {
    long end = System.nanoTime() + RACE.toNanos();
    WriterRace.Shares shares = WriterRace.run(proxy, ROUND_TRIP, sofar -> System.nanoTime() > end);
    print(
        "a second writer beside 6 threads",
        "%d commits against %d; at least a quarter: %s"
            .formatted(
                shares.secondWriter(),
                shares.busyHandle(),
                verdict(shares.total() > 0 && 4 * shares.secondWriter() >= shares.total())));
  }

  private static void memory() throws IOException, InterruptedException {
    for (Site site : List.of(Site.S3, Site.AZURE, Site.GOOGLE)) {
      print(
          "400 MB over 100 partitions in 256 MB, " + site,
          WideAppendProcess.run(site.newLocation()) ? "fits" : "fails");
    }
  }

  private static void requests() throws IOException {
    try (DistantTable table = new DistantTable().inWaves()) {
      print("read all 160 files", table.scan(options -> options));
      List<Traffic> reads = table.openAndReadTwice();
      print("open, and read one id", reads.get(0));
      print("the same read again", reads.get(1));
      print("changes of 160 versions", table.changes());
      table.atOnce().copy();
      print("verify", table.inWaves().verify());
      print("delete from 100 files", table.delete());
      print("a warm append", table.warmAppend());
      print("compact 162 files", table.compact());
      print("cleanup of 100 commits", table.cleanup());
    }
  }

  /** Copies from local disk, so that rclone too must send every byte, and cannot ask S3 to copy. */
  private static void copy(LatencyProxy proxy) throws IOException {
    Path source = Files.createTempDirectory(Path.of("target"), "source").toAbsolutePath();
    try (Table table =
        Table.create(source.toString(), DistantTable.definition().partitionedBy("id"))) {
      for (int commit = 0; commit < COPY_COMMITS; commit++) {
        table.append(
            LongStream.range(0, COPY_FILES / COPY_COMMITS)
                .mapToObj(id -> new DistantTable.Event(id, true))
                .toList());
      }
    }
    TableOptions options = Site.through(proxy).withRequestsInFlight(IN_FLIGHT);
    // This copy warms the JVM, and is the source of the last one.
    String inS3 = Site.S3.newLocation();
    Replication.between(source.toString(), inS3, options).copy();
    List<Traffic> ours = new ArrayList<>();
    List<Traffic> theirs = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      ours.add(
          proxy.during(
              ROUND_TRIP,
              Replication.between(source.toString(), Site.S3.newLocation(), options)::copy));
      theirs.add(proxy.during(ROUND_TRIP, () -> rclone(source, proxy)));
    }
    Duration ourTime = printMedian("copy, disk to S3", ours);
    Duration theirTime = printMedian("rclone copy, disk to S3", theirs);
    print("no slower than rclone", verdict(ourTime.compareTo(theirTime) <= 0));
    printMedian(
        "copy, S3 to S3",
        List.of(
            proxy.during(
                ROUND_TRIP, Replication.between(inS3, Site.S3.newLocation(), options)::copy)));
  }

  private static Duration printMedian(String workload, List<Traffic> runs) {
    List<Traffic> sorted = runs.stream().sorted(Comparator.comparing(Traffic::elapsed)).toList();
    Traffic median = sorted.get(sorted.size() / 2);
    print(
        workload,
        "%d ms (%d-%d), %d ms of it with at most one request in flight, %d requests %s"
            .formatted(
                median.elapsed().toMillis(),
                sorted.get(0).elapsed().toMillis(),
                sorted.get(sorted.size() - 1).elapsed().toMillis(),
                median.serialTime().toMillis(),
                median.size(),
                median.byKind()));
    return median.elapsed();
  }

  private static String verdict(boolean isMet) {
    return isMet ? "met" : "missed";
  }

  private static void rclone(Path source, LatencyProxy proxy) {
    String target = Site.S3.newLocation().replace("s3a://", ":s3:");
    ProcessBuilder rclone =
        new ProcessBuilder(
            "rclone",
            "copy",
            "--config=",
            "--transfers=" + IN_FLIGHT,
            "--checkers=" + IN_FLIGHT,
            "--s3-provider=Minio",
            "--s3-region=us-east-1",
            "--s3-endpoint=" + proxy.endpoint(),
            source.toString(),
            target);
    rclone.environment().put("RCLONE_S3_ACCESS_KEY_ID", System.getenv("TIDELOG_S3_ACCESS_KEY"));
    rclone.environment().put("RCLONE_S3_SECRET_ACCESS_KEY", System.getenv("TIDELOG_S3_SECRET_KEY"));
    try {
      assertThat(rclone.redirectError(Redirect.INHERIT).start().onExit().join().exitValue())
          .isZero();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void print(String workload, Object result) {
    System.out.println(workload + ": " + result);
  }
}
