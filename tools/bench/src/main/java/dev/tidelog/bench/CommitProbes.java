package dev.tidelog.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.DataFile;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Transaction;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The measurements of committing. Each fails if an acknowledged file is not in the table. */
final class CommitProbes {
  private static final int COMMIT_BYTES = 750;

  private final Path given;
  private Path path;
  private long[] latencies = new long[0];

  CommitProbes(Path path) {
    this.given = path;
    this.path = path;
  }

  /** Returns commits a second, with the wait for the last checkpoint counted in. */
  double oneWriter(Contender engine, int commits) throws IOException {
    startAfresh();
    double millis = Probe.millis(() -> engine.commitFiles(path, commits));
    requireFiles(path, commits);
    try (Stream<Path> files = Files.list(path.resolve("_delta_log"))) {
      require(
          files.filter(file -> file.toString().endsWith(".checkpoint.parquet")).count(),
          commits / Contender.CHECKPOINT_INTERVAL,
          "checkpoints");
    }
    return commits * 1000 / millis;
  }

  /** Returns how often a second the disk can do what a durable commit must. */
  double bareLoop(int commits) throws IOException {
    startAfresh();
    try (FileChannel folder = FileChannel.open(path)) {
      Probe.Step loop =
          () -> {
            for (int i = 0; i < commits; i++) {
              Path temporary = path.resolve(i + ".tmp");
              try (FileChannel file =
                  FileChannel.open(
                      temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.allocate(COMMIT_BYTES));
                file.force(true);
              }
              Files.createLink(path.resolve(i + ".json"), temporary);
              Files.delete(temporary);
              folder.force(true);
            }
          };
      return commits * 1000 / Probe.millis(loop);
    }
  }

  /** Returns appends a second from threads that share a handle with group commit. */
  double manyThreads(int threads, int appendsEach) throws IOException {
    startAfresh();
    TidelogContender.createForFiles(path);
    long[] nanos = new long[threads * appendsEach];
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    Probe.Step appends =
        () -> {
          try (Table table =
              Table.open(path.toString(), TableOptions.defaults().withGroupCommit())) {
            IntStream.range(0, threads)
                .mapToObj(
                    thread ->
                        CompletableFuture.runAsync(
                            () -> append(table, thread * appendsEach, appendsEach, nanos), pool))
                .toList()
                .forEach(CompletableFuture::join);
          }
        };
    double millis = Probe.millis(appends);
    pool.shutdown();
    requireFiles(path, nanos.length);
    latencies = LongStream.of(nanos).sorted().toArray();
    return nanos.length * 1000 / millis;
  }

  String latencies() {
    return "p50 "
        + Samples.number(latencies[latencies.length / 2] / 1e6)
        + " ms, p99 "
        + Samples.number(latencies[latencies.length * 99 / 100] / 1e6)
        + " ms";
  }

  /**
   * Says that it is ready, and for each table that it is then told, counts its commits for a while.
   */
  static void race(String writer, int millis) throws IOException {
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.out.println("ready");
    for (String location = orders.readLine(); location != null; location = orders.readLine()) {
      long commits = 0;
      try (Table table = Table.open(location)) {
        for (long end = System.nanoTime() + millis * 1_000_000L;
            System.nanoTime() < end;
            commits++) {
          table.appendFiles(List.of(TidelogContender.file(writer, commits)));
        }
      }
      System.out.println(commits);
    }
  }

  /** Times warm commits onto a synthetic log, and takes them away again. */
  double microsPerCommit(int commits) throws IOException {
    long before;
    double millis;
    try (Table table = Table.open(path.toString())) {
      before = table.latest().version();
      Probe.Step appends =
          () -> {
            for (int i = 0; i < commits; i++) {
              table.appendFiles(
                  List.of(
                      DataFile.of(
                          "more-" + i + ".parquet",
                          1,
                          Map.of("day", "2025-01-01"),
                          "5e".repeat(32))));
            }
          };
      millis = Probe.millis(appends);
    }
    for (long version = before + commits; version > before; version--) {
      Files.delete(SyntheticLog.commit(path, version));
      Files.deleteIfExists(
          path.resolve("_delta_log").resolve(String.format(Locale.ROOT, "%020d.crc", version)));
    }
    return millis * 1000 / commits;
  }

  /**
   * Returns the heap in use after each tenth of the commits. Each replaces the one live file, and
   * the clock gains ten minutes, so that cleanup has work to do.
   */
  List<Double> heapMegabytes(int commits) throws IOException {
    startAfresh();
    // It starts in the past, since automatic cleanup does not believe a clock that runs ahead.
    AtomicLong now =
        new AtomicLong(System.currentTimeMillis() - Duration.ofMinutes(10L * commits).toMillis());
    InstantSource time = () -> Instant.ofEpochMilli(now.get());
    List<Double> heap = new ArrayList<>();
    try (Table table =
        Table.create(
            path.toString(),
            TableDefinition.of(Schema.parse("id long")),
            TableOptions.defaults().withClock(time.withZone(ZoneOffset.UTC)))) {
      for (int i = 1; i <= commits; i++) {
        now.addAndGet(Duration.ofMinutes(10).toMillis());
        Transaction transaction = table.transaction().add(TidelogContender.file("one", i));
        if (i % Contender.CHECKPOINT_INTERVAL == 0) {
          transaction.read(Filter.all()).forEach(transaction::remove);
        }
        require(transaction.commit().orElseThrow().version(), i, "as the version");
        if (i % (commits / 10) == 0) {
          System.gc();
          heap.add(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6);
        }
      }
      if (commits > 10_000 && table.earliestVersion() == 0) {
        throw new IllegalStateException("Cleanup never ran");
      }
    }
    return heap;
  }

  static void requireFiles(Path path, long acknowledged) {
    try (Table table = Table.open(path.toString());
        Stream<DataFile> files = table.latest().scan().files()) {
      require(files.count(), acknowledged, "files");
    }
  }

  /** Deletes nothing, since ext4 is slow to create files for a while after many were deleted. */
  private void startAfresh() throws IOException {
    path = Files.createTempDirectory(Files.createDirectories(given), "run");
    Fixtures.flush();
  }

  private static void append(Table table, int first, int count, long[] nanos) {
    for (int i = first; i < first + count; i++) {
      long start = System.nanoTime();
      table.appendFiles(List.of(TidelogContender.file("many", i)));
      nanos[i] = System.nanoTime() - start;
    }
  }

  private static void require(long found, long expected, String what) {
    if (found != expected) {
      throw new IllegalStateException("Expected " + expected + " " + what + ", and found " + found);
    }
  }
}
