package dev.tidelog.bench;

import dev.tidelog.ParquetFiles;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Whole commands against DuckDB, which does the same work on bare Parquet with no log, hash or
 * sync.
 */
record DuckDbWorkloads(Bench bench) {
  private static final int FILES = 10;
  private static final String CSV_HEADER = String.join(",", MixedRows.SCHEMA.names()) + "\n";
  private static final List<String> CSV_PARTS =
      List.of("", ",", ",", ",", ",", ",", ",", ",", "\n");
  private static final List<String> JSON_PARTS =
      List.of(
          "{\"id\":",
          ",\"quantity\":",
          ",\"price\":",
          ",\"city\":\"",
          "\",\"code\":\"",
          "\",\"paid\":",
          ",\"day\":\"",
          "\",\"at\":\"",
          "\"}\n");
  private static final String COLUMNS =
      "{id: 'BIGINT', quantity: 'INTEGER', price: 'DOUBLE', city: 'VARCHAR', code: 'VARCHAR', paid: 'BOOLEAN', day: 'DATE', 'at': 'TIMESTAMPTZ'}";

  /** A command of ours: its row's name, its target, what it needs first, and its words. */
  private record Entrant(
      String workload, double target, Probe.Step prepare, ProcessBuilder command) {}

  Iterable<Result> loads() throws IOException {
    Path csv = text("rows.csv", CSV_HEADER, CSV_PARTS);
    Path json = text("rows.jsonl", "", JSON_PARTS);
    Path parquet = parquet();
    Path table = table();
    Probe.Step none = () -> {};
    Probe.Step create = () -> Table.create(table.toString(), MixedRows.SCHEMA).close();
    return Bench.oneByOne(
        () ->
            race(
                "FROM read_csv(" + DuckDb.literal(csv) + ")",
                new Entrant(
                    "load 5 million rows of CSV into a new table",
                    1.5,
                    none,
                    bench.tidelog("append", table, csv))),
        () ->
            race(
                "FROM read_json(" + DuckDb.literal(json) + ")",
                new Entrant(
                    "the same as JSON Lines", 1.5, none, bench.tidelog("append", table, json))),
        () ->
            race(
                "FROM read_csv("
                    + DuckDb.literal(csv)
                    + ", columns = "
                    + COLUMNS
                    + ", header = true)",
                new Entrant(
                    "the CSV into an existing table",
                    1.25,
                    create,
                    bench.tidelog("append", table, csv))),
        () ->
            race(
                all(parquet),
                new Entrant(
                    "load 10 million rows of Parquet",
                    1,
                    none,
                    bench.tidelog("append", table, parquet))));
  }

  Iterable<Result> rewrites() throws IOException {
    Path source = tenFiles();
    Path table = table();
    Probe.Step link = () -> Fixtures.link(source, table);
    Probe.Step withVectors =
        () -> {
          link.run();
          Bench.timed(bench.tidelog("set", table, "delta.enableDeletionVectors=true"));
        };
    String all = all(source.resolve("*.parquet"));
    ProcessBuilder delete = bench.tidelog("delete", table, "--where", "quantity = 7");
    return Bench.oneByOne(
        () ->
            race(
                all,
                new Entrant(
                    "compact 10 files of a million rows",
                    0.5,
                    link,
                    bench.tidelog("compact", table))),
        () ->
            race(
                all + " WHERE quantity <> 7",
                new Entrant("delete one row in 1,000 from each, by rewriting", 1, link, delete),
                new Entrant("the same with deletion vectors", 0.25, withVectors, delete)));
  }

  private Path table() throws IOException {
    return bench.fixtures().scratch("race");
  }

  private static String all(Path parquet) {
    return "FROM read_parquet(" + DuckDb.literal(parquet) + ")";
  }

  /** Runs DuckDB's query and our commands in turn, and fails unless all leave the same rows. */
  private List<Result> race(String query, Entrant... entrants) throws IOException {
    List<List<Double>> ours =
        Stream.of(entrants).<List<Double>>map(entrant -> new ArrayList<>()).toList();
    List<Double> theirs = new ArrayList<>();
    List<Result> results = new ArrayList<>();
    Path table = table();
    Path output = bench.fixtures().scratch("duckdb.parquet");
    Supplier<String> expected = () -> MixedRows.answerOf(ParquetFiles.read(output));
    for (int run = 1; run <= bench.runs(); run++) {
      Fixtures.delete(output);
      Fixtures.flush();
      theirs.addAll(Bench.timed(DuckDb.copy(query, output)).values());
      for (int i = 0; i < entrants.length; i++) {
        Fixtures.delete(table);
        entrants[i].prepare().run();
        Fixtures.flush();
        ours.get(i).addAll(Bench.timed(entrants[i].command()).values());
        if (run == bench.runs()) {
          CompletableFuture<String> answer = CompletableFuture.supplyAsync(expected);
          Samples tidelog = new Samples(ours.get(i), answerOf(table));
          Samples duckDb = new Samples(theirs, answer.join());
          tidelog.requireSameAnswer(duckDb);
          results.add(
              Result.cost(
                  entrants[i].workload(), tidelog, "DuckDB", duckDb, "ms", entrants[i].target()));
        }
      }
    }
    return results;
  }

  private static String answerOf(Path path) {
    try (Table table = Table.open(path.toString())) {
      return MixedRows.answerOf(table.latest().scan().rows());
    }
  }

  /** Writes each row as its values with these parts around them. */
  private Path text(String name, String header, List<String> parts) throws IOException {
    int rows = bench.fixtures().size(5_000_000);
    return bench
        .fixtures()
        .kept(
            rows + "-" + name,
            file -> {
              try (Writer out = Files.newBufferedWriter(file)) {
                out.write(header);
                for (long id = 0; id < rows; id++) {
                  Row row = MixedRows.row(id);
                  for (int i = 0; i < MixedRows.SCHEMA.size(); i++) {
                    out.append(parts.get(i)).append(String.valueOf(row.get(i)));
                  }
                  out.write(parts.get(MixedRows.SCHEMA.size()));
                }
              }
            });
  }

  /** DuckDB writes this file, so that Tidelog cannot take its pages for its own. */
  private Path parquet() throws IOException {
    Path source = tenFiles();
    return bench
        .fixtures()
        .kept(
            source.getFileName() + ".parquet",
            file ->
                Bench.timed(DuckDb.copy(all(source.resolve("*.parquet")) + " ORDER BY id", file)));
  }

  private Path tenFiles() throws IOException {
    int rows = bench.fixtures().size(1_000_000);
    return bench
        .fixtures()
        .kept(
            "mixed-" + FILES + "x" + rows,
            path -> {
              try (Table table = Table.create(path.toString(), MixedRows.SCHEMA)) {
                for (int file = 0; file < FILES; file++) {
                  table.write().append(TidelogContender.batches(file * rows, (file + 1) * rows));
                }
              }
            });
  }
}
