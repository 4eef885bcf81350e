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

  List<Result> loads() throws IOException {
    Path csv = text("rows.csv", CSV_HEADER, CSV_PARTS);
    Path json = text("rows.jsonl", "", JSON_PARTS);
    Path parquet = parquet();
    Path table = table();
    Probe.Step none = () -> {};
    return List.of(
        race(
            "load 5 million rows of CSV into a new table",
            1.5,
            none,
            "FROM read_csv(" + DuckDb.literal(csv) + ")",
            "append",
            table,
            csv),
        race(
            "the same as JSON Lines",
            1.5,
            none,
            "FROM read_json(" + DuckDb.literal(json) + ")",
            "append",
            table,
            json),
        race(
            "the CSV into an existing table",
            1.25,
            () -> Table.create(table.toString(), MixedRows.SCHEMA).close(),
            "FROM read_csv(" + DuckDb.literal(csv) + ", columns = " + COLUMNS + ", header = true)",
            "append",
            table,
            csv),
        race("load 10 million rows of Parquet", 1, none, all(parquet), "append", table, parquet));
  }

  List<Result> rewrites() throws IOException {
    Path source = tenFiles();
    Path table = table();
    Probe.Step link = () -> link(source, table);
    Probe.Step withVectors =
        () -> {
          link.run();
          Bench.timed(bench.tidelog("set", table, "delta.enableDeletionVectors=true"));
        };
    String all = all(source.resolve("*.parquet"));
    String kept = all + " WHERE quantity <> 7";
    return List.of(
        race("compact 10 files of a million rows", 0.5, link, all, "compact", table),
        race(
            "delete one row in 1,000 from each, by rewriting",
            1,
            link,
            kept,
            "delete",
            table,
            "--where",
            "quantity = 7"),
        race(
            "the same with deletion vectors",
            0.25,
            withVectors,
            kept,
            "delete",
            table,
            "--where",
            "quantity = 7"));
  }

  private Path table() throws IOException {
    return bench.fixtures().scratch("race");
  }

  private static String all(Path parquet) {
    return "FROM read_parquet(" + DuckDb.literal(parquet) + ")";
  }

  /** Runs both in turn, and fails unless they leave the same rows. */
  private Result race(
      String workload, double target, Probe.Step prepare, String query, Object... command)
      throws IOException {
    List<Double> ours = new ArrayList<>();
    List<Double> theirs = new ArrayList<>();
    Path table = table();
    Path output = bench.fixtures().scratch("duckdb.parquet");
    for (int run = 0; run < bench.runs(); run++) {
      Fixtures.delete(table);
      prepare.run();
      Fixtures.flush();
      ours.addAll(Bench.timed(bench.tidelog(command)).values());
      Fixtures.delete(output);
      Fixtures.flush();
      theirs.addAll(Bench.timed(DuckDb.copy(query, output)).values());
    }
    try (Table written = Table.open(table.toString())) {
      Samples tidelog = new Samples(ours, MixedRows.answerOf(written.latest().scan().rows()));
      Samples duckDb = new Samples(theirs, MixedRows.answerOf(ParquetFiles.read(output)));
      tidelog.requireSameAnswer(duckDb);
      return Result.cost(workload, tidelog, "DuckDB", duckDb, "ms", target);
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

  /** Makes a table that shares the files of another. */
  private static void link(Path source, Path table) throws IOException {
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Path same = table.resolve(source.relativize(path));
        var unused =
            Files.isDirectory(path) ? Files.createDirectories(same) : Files.createLink(same, path);
      }
    }
  }
}
