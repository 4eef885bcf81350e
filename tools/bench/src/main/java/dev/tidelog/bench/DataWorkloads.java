package dev.tidelog.bench;

import dev.tidelog.Table;
import dev.tidelog.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Moving rows and bytes. */
record DataWorkloads(Bench bench) {
  private static final int FILE_BYTES = 1 << 20;

  /** Both engines scan the table that Kernel wrote. */
  Iterable<Result> rows() throws IOException {
    Path table = bench.fixtures().scratch("rows");
    return Bench.oneByOne(() -> appends(table), () -> scans(table));
  }

  private List<Result> appends(Path kernels) throws IOException {
    int rows = bench.fixtures().size(10_000_000);
    List<Samples> appends =
        bench.alternate(
            bench.probe(
                Contender.Name.TIDELOG,
                Probe.Task.APPEND,
                bench.fixtures().scratch("our-rows"),
                rows),
            bench.probe(Contender.Name.KERNEL, Probe.Task.APPEND_BATCHES, kernels, rows),
            bench.probe(
                Contender.Name.TIDELOG,
                Probe.Task.APPEND_BATCHES,
                bench.fixtures().scratch("our-batches"),
                rows));
    return List.of(
        Result.speedUp(
            "append 10 million rows of 8 mixed columns as rows",
            appends.get(0),
            appends.get(1),
            1.5),
        Result.speedUp("append them as batches", appends.get(2), appends.get(1), 3));
  }

  private List<Result> scans(Path table) throws IOException {
    List<Samples> scans =
        bench.alternate(
            bench.probe(Contender.Name.TIDELOG, Probe.Task.SCAN, table),
            bench.probe(Contender.Name.KERNEL, Probe.Task.SCAN, table));
    return List.of(Result.speedUp("scan them", scans.get(0), scans.get(1), 2));
  }

  Iterable<Result> copy() throws IOException {
    int files = bench.fixtures().size(2000);
    Path source = bench.fixtures().kept("files-" + files, table -> fill(table, files));
    Path replica = bench.fixtures().scratch("replica");
    return Bench.oneByOne(() -> copies(source, replica), () -> proofs(source, replica));
  }

  private List<Result> copies(Path source, Path replica) throws IOException {
    Probe.Step clear =
        () -> {
          Fixtures.delete(replica);
          Fixtures.flush();
        };
    List<Samples> copies =
        bench.inTurn(
            clear,
            shell("cp -r \"$1\" \"$2\" && sync", source, replica),
            bench.tidelog("copy", source, replica, "--json"));
    return List.of(
        Result.cost(
            "`copy` of 2 GB in 2,000 files",
            copies.get(1),
            "`cp -r` and `sync`",
            copies.get(0),
            "ms",
            1.25));
  }

  private List<Result> proofs(Path source, Path replica) throws IOException {
    // Whichever side makes its last copy, the one that is proved must be ours.
    Fixtures.delete(replica);
    Bench.timed(bench.tidelog("copy", source, replica, "--json"));
    List<Samples> proofs =
        bench.inTurn(
            () -> {},
            shell("find \"$1\" \"$2\" -type f -exec sha256sum {} +", source, replica),
            bench.tidelog("verify", source, replica, "--deep", "--json"));
    Fixtures.delete(replica);
    return List.of(
        Result.cost(
            "`verify --deep` of that copy",
            proofs.get(1),
            "`sha256sum` of both sides",
            proofs.get(0),
            "ms",
            1.25));
  }

  private static ProcessBuilder shell(String script, Path source, Path replica) {
    return new ProcessBuilder("sh", "-c", script, "sh", source.toString(), replica.toString());
  }

  /** Commits files of random bytes, twenty at a time. Copying never looks inside them. */
  private static void fill(Path path, int files) throws IOException {
    SplittableRandom random = new SplittableRandom(3);
    byte[] content = new byte[FILE_BYTES];
    TidelogContender.createForFiles(path);
    try (Table table = Table.open(path.toString())) {
      for (int first = 0; first < files; first += 20) {
        Transaction transaction = table.transaction();
        for (int i = first; i < Math.min(files, first + 20); i++) {
          random.nextBytes(content);
          Files.write(path.resolve("part-" + i + ".parquet"), content);
          transaction.add(transaction.inspect("part-" + i + ".parquet", Map.of()));
        }
        transaction.commit();
      }
    }
  }
}
