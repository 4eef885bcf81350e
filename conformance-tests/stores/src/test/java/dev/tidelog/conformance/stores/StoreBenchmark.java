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

  /** Takes any of {@code requests}, {@code race}, {@code copy} and {@code memory}, or runs all. */
  public static void main(String[] arguments) throws Exception {
    List<String> parts =
        arguments.length > 0 ? List.of(arguments) : List.of("requests", "race", "copy", "memory");
    try (DistantTable table = new DistantTable().away(ROUND_TRIP)) {
      if (parts.contains("requests")) {
        requests(table);
      }
      if (parts.contains("race")) {
        long end = System.nanoTime() + RACE.toNanos();
        print("a second writer beside 6 threads", table.race(shares -> System.nanoTime() > end));
      }
      if (parts.contains("copy")) {
        copy(table);
      }
    }
    if (parts.contains("memory")) {
      for (Site site : List.of(Site.S3, Site.AZURE, Site.GOOGLE)) {
        print(
            "400 MB over 100 partitions in 256 MB, " + site,
            WideAppendProcess.run(site.newLocation()) ? "fits" : "fails");
      }
    }
  }

  private static void requests(DistantTable table) {
    table.scan(options -> options);
    List<Traffic> reads = table.openAndReadTwice();
    print("open, and read one id", reads.get(0));
    print("the same read again", reads.get(1));
    print("read all 160 files", table.scan(options -> options));
    print("changes of 160 versions", table.changes());
    print("verify", table.verify());
    print("delete from 100 files", table.delete());
    print("a warm append", table.warmAppend());
    print("compact 162 files", table.compact());
    print("cleanup of 100 commits", table.cleanup());
  }

  /** Copies from local disk, so that rclone too must send every byte, and cannot ask S3 to copy. */
  private static void copy(DistantTable distant) throws IOException {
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
    String inS3 = Site.S3.newLocation();
    Replication.between(source.toString(), inS3, Site.options()).copy();
    TableOptions options = Site.through(distant.proxy()).withRequestsInFlight(IN_FLIGHT);
    for (int run = 0; run < RUNS; run++) {
      print(
          "copy, disk to S3",
          distant.measure(
              Replication.between(source.toString(), Site.S3.newLocation(), options)::copy));
      print("rclone copy, disk to S3", distant.measure(() -> rclone(source, distant.proxy())));
    }
    print(
        "copy, S3 to S3",
        distant.measure(Replication.between(inS3, Site.S3.newLocation(), options)::copy));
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
