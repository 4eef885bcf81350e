package dev.tidelog.bench;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Write;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.TableDefinition;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Merging by key, beside delta-spark and as the source or the table grows. */
record MergeWorkloads(Bench bench) {
  private static final int FILES = 10;

  /**
   * What {@code tools/bench/run} has Maven write: Spark's jars, which cannot share a class path
   * with Kernel's.
   */
  private static final Path SPARK_CLASS_PATH =
      Path.of("conformance-tests", "spark", "target", "classpath.txt");

  List<Result> besideSpark() throws IOException {
    Path source = scattered(FILES);
    // A run of Spark takes up to a minute, so only one follows its warm-up.
    MergeWorkloads once = new MergeWorkloads(new Bench(bench.fixtures(), bench.launcher(), 1));
    List<Result> results = new ArrayList<>();
    for (boolean vectors : List.of(true, false)) {
      Path table = table(FILES, vectors);
      List<Samples> times =
          digested(
              List.of(
                  bench.alternate(probe(MergeProbe.Engine.MERGE, "3g", table, source)).get(0),
                  once.bench()
                      .alternate(once.probe(MergeProbe.Engine.SPARK, "3g", table, source))
                      .get(0)));
      times.get(0).requireSameAnswer(times.get(1));
      results.add(
          new Result(
              vectors
                  ? "merge 10,000 scattered keys into 10 million rows, with deletion vectors"
                  : "the same, without",
              times.get(0).describe("ms"),
              "delta-spark " + times.get(1).describe("ms"),
              times.get(1).median() / times.get(0).median(),
              Result.Bound.AT_LEAST,
              vectors ? 10 : 6));
    }
    return results;
  }

  List<Result> growth() throws IOException {
    Path table = table(FILES, true);
    List<Samples> narrow =
        bench.alternate(
            probe(MergeProbe.Engine.MERGE, "3g", table, scattered(1)),
            probe(MergeProbe.Engine.MERGE, "3g", table(1, true), scattered(1)));
    long rows = (long) FILES * fileRows();
    // Half of the keys are in the table, and they come in no order, since the factor is a prime.
    Path source =
        source(
            "merge-large-" + rows,
            LongStream.range(0, rows).map(i -> rows / 2 + i * 7_368_787 % rows));
    // Each of these is long enough to warm its own JVM, and so runs once.
    MergeWorkloads once = new MergeWorkloads(bench.withRuns(0));
    List<Samples> large =
        digested(
            once.bench.alternateFromCold(
                once.probe(MergeProbe.Engine.MERGE, "512m", table, source),
                once.probe(MergeProbe.Engine.UPSERT, "512m", table, source),
                once.probe(MergeProbe.Engine.MERGE, "3g", table, source)));
    large.forEach(large.get(2)::requireSameAnswer);
    return List.of(
        Result.cost(
            "merge 10,000 keys that lie in one file of ten",
            narrow.get(0),
            "a table of that file alone",
            narrow.get(1),
            "ms",
            2),
        Result.cost(
            "merge a source of 10 million rows in 512 MB",
            large.get(0),
            "in 3 GB",
            large.get(2),
            "ms",
            3),
        Result.cost(
            "upsert it in 512 MB", large.get(1), "that merge in 3 GB", large.get(2), "ms", 3));
  }

  private int fileRows() {
    return bench.fixtures().size(1_000_000);
  }

  private Path table(int files, boolean vectors) throws IOException {
    int size = fileRows();
    return bench
        .fixtures()
        .kept(
            "merge-" + files + "x" + size + (vectors ? "-vectors" : ""),
            path -> {
              try (Table table =
                  Table.create(
                      path.toString(),
                      TableDefinition.of(MixedRows.SCHEMA)
                          .withProperty(
                              "delta.enableDeletionVectors", Boolean.toString(vectors)))) {
                for (int file = 0; file < files; file++) {
                  table.write().append(TidelogContender.batches(file * size, (file + 1) * size));
                }
              }
            });
  }

  /** Returns keys that are spread evenly over the first files. One in ten is new instead. */
  private Path scattered(int files) throws IOException {
    int keys = bench.fixtures().size(10_000);
    long step = (long) files * fileRows() / keys;
    return source(
        "merge-keys-" + keys + "-in-" + files,
        LongStream.range(0, keys).map(i -> i % 10 == 0 ? -1 - i : i * step + i % step));
  }

  private Path source(String name, LongStream ids) throws IOException {
    return bench
        .fixtures()
        .kept(
            name,
            path ->
                Write.toNewTable(
                        path.toString(),
                        TableDefinition.of(MixedRows.SCHEMA),
                        TableOptions.defaults())
                    .append(rows(ids)));
  }

  /** Returns rows with the values of the next row. */
  private static Rows rows(LongStream ids) {
    return Rows.of(
        MixedRows.SCHEMA, ids.mapToObj(id -> MixedRows.row(id, id + 1)).iterator(), () -> {});
  }

  private ProcessBuilder probe(MergeProbe.Engine engine, String heap, Path table, Path source)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+AlwaysPreTouch"));
    String classPath = System.getProperty("java.class.path");
    if (engine == MergeProbe.Engine.SPARK) {
      classPath =
          Files.readString(bench.launcher().resolveSibling(SPARK_CLASS_PATH)).strip()
              + File.pathSeparator
              + Path.of(
                  URI.create(
                      MergeProbe.class
                          .getProtectionDomain()
                          .getCodeSource()
                          .getLocation()
                          .toString()));
      Stream.of(
              "java.lang",
              "java.lang.invoke",
              "java.nio",
              "java.util",
              "sun.nio.ch",
              "sun.util.calendar")
          .forEach(opened -> command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
    }
    Path folder = bench.fixtures().scratch(engine + "-" + heap + "-" + table.getFileName());
    Stream.of(
            "-cp",
            classPath,
            MergeProbe.class.getName(),
            engine,
            bench.runs(),
            table,
            source,
            folder)
        .forEach(word -> command.add(word.toString()));
    return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /** Puts the digest of each probe's last table in place of its path. */
  private static List<Samples> digested(List<Samples> probes) {
    return probes.parallelStream()
        .map(
            samples ->
                new Samples(
                    samples.values(), new TidelogContender().scanRows(Path.of(samples.answer()))))
        .toList();
  }
}
